"""Findings as a compiler prints them: the place, the rule, the line underlined, and help."""

import os
import sys
import textwrap
from typing import TextIO
from unicodedata import combining, east_asian_width

import click

from inspector.rules import Finding
from inspector.stream.excerpt import Excerpt, excerpt_of
from inspector.stream.report import Report
from inspector.stream.stream import Stream
from inspector.text import duration, number, plural, visible

_COLOURS = {
    "error": "red",
    "warning": "yellow",
    "note": "blue",
    "broken": "red",
    "failed": "red",
    "unfinished": "yellow",
    "ok": "green",
}
_EXCERPT_WIDTH = 92


class Diagnostics:
    def __init__(self, destination: TextIO | None = None) -> None:
        self._coloured = (destination or sys.stdout).isatty() and not os.environ.get("NO_COLOR")

    def paint(self, text: str, like: str = "") -> str:
        """Bold in the colour of a severity or verdict, or dim."""
        if not self._coloured:
            return text
        return (
            click.style(text, fg=_COLOURS[like], bold=True) if like else click.style(text, dim=True)
        )

    def render(self, stream: Stream, findings: list[Finding], report: Report, label: str) -> str:
        lines = [
            line for finding in findings for line in self._finding(stream, finding, report.file)
        ]
        scripted = " · scripted" * (stream.origin == "scripted")
        facts = [report.dialect, report.model, plural(report.events, "event"), report.stop_reason]
        verdict = self.paint(report.verdict, report.verdict)
        lines.append(
            f"{visible(label)}: {verdict} · {visible(' · '.join(filter(None, facts)))}{scripted}"
        )
        usage, timing = report.usage, report.timing
        counts = {"in": usage.input, "out": usage.output}
        details = {"cache read": usage.cache_read, "cache write": usage.cache_write}
        counts |= {k: n for k, n in (details | {"reasoning": usage.reasoning}).items() if n}
        moments = {
            "headers": timing.headers,
            "first byte": timing.first_byte,
            "TTFT": timing.first_token,
        }
        moments |= {"first text": timing.first_text, "total": timing.total}
        known = [f"{name} {duration(time)}" for name, time in moments.items() if time is not None]
        lines.append(
            self.paint("  tokens ") + " · ".join(f"{k} {number(n)}" for k, n in counts.items())
        )
        lines.append(self.paint("  timing ") + (" · ".join(known) or "unknown"))
        return "\n".join(lines)

    def _finding(self, stream: Stream, finding: Finding, file: str) -> list[str]:
        excerpt = excerpt_of(stream, finding)
        line = finding.line or (excerpt.line if excerpt else None)
        place = f"{file}:{stream.file_line(line) or line}" if line else file
        if line is None and finding.event:
            place += f": event {finding.event}, byte {finding.offset}"
        rule = self.paint(f"{finding.severity}[{finding.rule.name}]", finding.severity)
        lines = [f"{visible(place)}: {rule}: {visible(finding.text)}"]
        if finding.severity == "note":
            return lines
        if excerpt:
            gutter = str(stream.file_line(excerpt.line) or excerpt.line or "").rjust(5)
            before, marked, after = _fitted(excerpt)
            carets = self.paint("^" * max(1, _cells(marked)), finding.severity)
            lines.append(self.paint(f"{gutter} | ") + before + marked + after)
            lines.append(self.paint(f"{' ' * len(gutter)} | ") + " " * _cells(before) + carets)
        wrapped = textwrap.wrap(visible(finding.help), _EXCERPT_WIDTH - 6, break_on_hyphens=False)
        return [*lines, self.paint("      = help: ") + "\n              ".join(wrapped), ""]


def _fitted(excerpt: Excerpt) -> tuple[str, str, str]:
    text, start = excerpt.text, excerpt.start
    end = start + min(excerpt.length, _EXCERPT_WIDTH)
    left = max(0, min(start, end + 12 - _EXCERPT_WIDTH))
    right = left + _EXCERPT_WIDTH
    before = "…" * bool(left) + text[left:start]
    return (
        visible(before),
        visible(text[start:end]),
        visible(text[end:right]) + "…" * (right < len(text)),
    )


def _cells(text: str) -> int:
    return sum(0 if combining(char) else 1 + (east_asian_width(char) in "WF") for char in text)
