"""The report on one exchange, as `check --json` prints it and the Python API returns it."""

from collections.abc import Collection

import msgspec
from msgspec import Struct

from inspector.assembly import Usage
from inspector.recording.records import Origin
from inspector.rules import Finding, Severity, Verdict, transport, verdict_of
from inspector.stream.stream import Stream
from inspector.stream.timing import Timing, timing_of
from inspector.text import duration
from inspector.wire.jsontext import Object


class ReportedFinding(Struct, frozen=True):
    rule: str
    severity: Severity
    event: int | None
    line: int | None
    offset: int | None
    message: str
    help: str
    count: int
    file_line: int | None


class Report(Struct, frozen=True):
    file: str
    exchange: int
    dialect: str
    verdict: Verdict
    events: int
    findings: list[ReportedFinding]
    usage: Usage
    timing: Timing
    origin: Origin
    model: str | None
    stop_reason: str | None
    complete_blocks: list[int]

    @property
    def ok(self) -> bool:
        return self.verdict == "ok"

    def as_json(self) -> Object:
        fields: Object = msgspec.to_builtins(self)
        for finding in fields["findings"]:
            if finding["file_line"] is None:
                del finding["file_line"]
        return fields


def findings_of(
    stream: Stream, ignore: Collection[str] = (), max_ttft: float | None = None
) -> list[Finding]:
    findings = stream.findings()
    if max_ttft is not None:
        ttft = timing_of(stream).first_token
        if ttft is None or ttft > max_ttft:
            message = f"TTFT is {duration(ttft)}, and at most {duration(max_ttft)} is allowed"
            findings.append(Finding(transport.SLOW_FIRST_TOKEN, message))
    return [finding for finding in findings if finding.rule.name not in ignore]


def report_on(stream: Stream, file: str, findings: list[Finding]) -> Report:
    stops = stream.assembly.stops
    return Report(
        file=file,
        exchange=stream.number,
        dialect=stream.dialect.name,
        verdict=verdict_of(findings, finished=stream.finished),
        events=len(stream.events),
        findings=[
            ReportedFinding(
                f.rule.name,
                f.severity,
                f.event,
                f.line,
                f.offset,
                f.text,
                f.help,
                f.count,
                stream.file_line(f.line),
            )
            for f in findings
        ],
        usage=stream.usage,
        timing=timing_of(stream),
        origin=stream.origin,
        model=stream.model,
        stop_reason=stops[-1].reason if stops else None,
        complete_blocks=[block.number for block in stream.assembly.blocks if block.complete],
    )
