"""Findings: a rule, met at a place. Repeats are counted, so the list stays short."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from inspector.rules.rule import Level, Rule, Severity, Verdict

_MOST_PER_RULE = 10
_MOST_MARKED_REPEATS = 1000


class Spot(Struct, frozen=True):
    """What to underline: `length` characters, `skip` into the first `needle` in the frame."""

    needle: str
    skip: int = 0
    length: int | None = None

    @classmethod
    def member(cls, key: str) -> "Spot":
        return cls(f'"{key}"')


class Finding(Struct, eq=False):
    rule: Rule
    message: str
    event: int | None = None
    line: int | None = None
    offset: int | None = None
    block: int | None = None
    spot: Spot | None = None
    advice: str | None = None
    raised_to: Level | None = None
    count: int = 1
    repeats: list[int] = []

    @property
    def level(self) -> Level:
        return self.raised_to or self.rule.level

    @property
    def severity(self) -> Severity:
        level = self.level
        return "error" if level == "broken" or level == "failed" else level

    @property
    def text(self) -> str:
        return self.message if self.count == 1 else f"{self.message} ({self.count:,} times)"

    @property
    def help(self) -> str:
        return self.advice or self.rule.fix


class Findings:
    def __init__(self) -> None:
        self._by_rule: dict[Rule, dict[object, Finding]] = {}

    def add(self, finding: Finding, subject: object = None) -> None:
        """Keep a finding, or count it as a repeat of one with the same rule and subject."""
        known = self._by_rule.setdefault(finding.rule, {})
        first = known.get(subject)
        if first is None and len(known) < _MOST_PER_RULE:
            known[subject] = finding
            return
        first = first or next(reversed(known.values()))
        if finding.event is not None:
            if finding.event == (first.repeats[-1] if first.repeats else first.event):
                return
            if len(first.repeats) < _MOST_MARKED_REPEATS:
                first.repeats.append(finding.event)
        first.count += 1

    def __contains__(self, rule: Rule) -> bool:
        return rule in self._by_rule

    def __iter__(self) -> Iterator[Finding]:
        for known in self._by_rule.values():
            yield from known.values()


def verdict_of(findings: Iterable[Finding], *, finished: bool) -> Verdict:
    levels = {finding.level for finding in findings}
    if "broken" in levels:
        return "broken"
    if "failed" in levels:
        return "failed"
    return "ok" if finished else "unfinished"
