"""Judging how an exchange ended: its status, what its body was, and where it stopped."""

import re
from http import HTTPStatus
from typing import TYPE_CHECKING

from inspector import dialects
from inspector.dialects.failures import read_failure, worth_retrying
from inspector.recording.records import Response, header
from inspector.rules import Finding, Rule, framing, outcome, source
from inspector.stream import advice
from inspector.text import duration, plural, quote, shorten
from inspector.wire import jsontext
from inspector.wire.sse import SseFramer

if TYPE_CHECKING:
    from inspector.stream.stream import Stream

_HTML_TITLE = re.compile(r"<(?:title|h1)[^>]{0,200}>([^<]{1,200})", re.IGNORECASE)


def judge(stream: "Stream") -> None:
    response, end, assembly = stream.response, stream.end, stream.assembly
    if response and not response.succeeded:
        _http_error(stream, response)
    elif stream.abandoned or (source.BODY_MISSING in stream.own_findings and end is None):
        pass
    elif len(stream.events) or _began_an_event(stream):
        _check_content_type(stream)
        _judge_events(stream)
    elif end is None or end.how == "cancelled":
        _interrupted(stream)
    elif end.how == "closed" and (response or stream.events.body.size):
        _judge_unstreamed(stream)
    elif response or stream.events.body.size:
        _cut(stream)
    else:
        detail = end.detail or f"the connection ended ({end.how})"
        _add(stream, outcome.NO_RESPONSE, f"no response came: {detail}")
    assembly.finish()


def failure_finding(stream: "Stream") -> Finding | None:
    """The finding for an error inside the stream. Its advice depends on all that came before."""
    assembly, bare_at = stream.assembly, stream.events.decoder.bare_error_at
    if assembly.failure is None or outcome.HTTP_ERROR in stream.own_findings:
        return None
    status = f" under HTTP {stream.response.status}" if stream.response else ""
    how = " as bare JSON, which SSE clients ignore" if bare_at else ""
    message = f"the server reported an error{status}{how}: {assembly.failure}"
    finding = Finding(outcome.ERROR_EVENT, message, None if bare_at else assembly.failed_at or None)
    finding.line, finding.offset = bare_at or (None, None)
    finding.advice = advice.after_break(stream, retry=assembly.failure.retry)
    return finding


def _began_an_event(stream: "Stream") -> bool:
    damaged = any(
        f.rule in (framing.BAD_CRC, framing.MALFORMED_FRAME) for f in stream.assembly.findings
    )
    return damaged or stream.events.broke_off_in is not None


def _judge_events(stream: "Stream") -> None:
    events, assembly, end = stream.events, stream.assembly, stream.end
    broke_off = events.broke_off_in is not None
    orderly = end is not None and end.how == "closed"
    if orderly and not broke_off and assembly.failure is None:
        events.decoder.fold.finish()
    ended = assembly.ended_at is not None or assembly.failure is not None
    unframed = any(f.level == "broken" and f.event is None for f in assembly.findings)
    if end is None or end.how == "cancelled":
        if not ended:
            _interrupted(stream)
    elif assembly.failure is None and not (ended and orderly and not broke_off):
        last_is_lost = len(events) > 0 and stream.kind_of(len(events)) == "unreadable"
        # The closing event may be there, beyond damage that has been reported.
        if not (orderly and (unframed or last_is_lost)):
            _cut(stream)
    elif events.unterminated:
        exact = stream.origin != "imported" and stream.clock != "pipe"
        message = "the last event has no blank line after it" + (", so clients drop it" * exact)
        finding = Finding(framing.UNTERMINATED_EVENT, message, len(events))
        finding.raised_to = "broken" if exact else None
        stream.own_findings.add(finding)


def _cut(stream: "Stream") -> None:
    events, end = stream.events, stream.end
    inside = events.broke_off_in
    place = f"in the middle of {inside}" if inside else f"after {plural(len(events), 'event')}"
    message = f"the body ends {place}"
    if stream.assembly.ended_at is None and stream.is_streamed:
        message += f", before {stream.dialect.closing}"
    times, ended = events.body.read_times, stream.moments.get("end")
    if times and ended is not None and ended - times[-1] >= 0.5:
        message += f", after {duration(ended - times[-1])} of silence"
    if end and end.detail:
        message += f" ({shorten(end.detail, 200)})"
    rule = outcome.TIMEOUT if end and end.how == "timeout" else outcome.CUT
    _add(stream, rule, message, advice.after_break(stream, retry=True))


def _interrupted(stream: "Stream") -> None:
    end = stream.end
    cause = f"the {end.by or 'client'} cancelled it" if end else "the recorder was stopped"
    _add(stream, outcome.INTERRUPTED, f"{cause} after {plural(len(stream.events), 'event')}")


def _http_error(stream: "Stream", response: Response) -> None:
    phrase = next((f" {s.phrase}" for s in HTTPStatus if s == response.status), "")
    document = stream.document()
    # The proxy ends an exchange itself where it knows better why the upstream refused.
    ours = stream.end.detail if stream.end and stream.end.by == "inspector" else None
    said = ours or str(
        stream.assembly.failure or (read_failure(document) if document else _gist(stream))
    )
    finding = Finding(outcome.HTTP_ERROR, f"HTTP {response.status}{phrase}: {said}")
    finding.advice = advice.after_status(response, retry=worth_retrying(response.status))
    stream.own_findings.add(finding)


def _judge_unstreamed(stream: "Stream") -> None:
    """A whole body under a good status, with no event in it."""
    document, assembly = stream.document(), stream.assembly
    fields = document if isinstance(document, dict) else {}
    assembly.name_model(fields.get("model") or fields.get("modelVersion"))
    dialect = dialects.for_response(fields) or stream.dialect
    if fields and dialect.usage_of:
        raw = fields.get("usage") or fields.get("usageMetadata")
        assembly.usage.add(0, dialect.usage_of(fields), raw if isinstance(raw, dict) else {})
    if not stream.is_streamed:
        return
    if fields.get("error") and stream.response is None:
        message = f"the body is an error response: {read_failure(fields)}"
        stream.own_findings.add(Finding(outcome.HTTP_ERROR, message, None, 1, 0))
        return
    if fields.get("error"):
        what = f"an error in plain JSON ({read_failure(fields)})"
    else:
        what = "plain JSON" if document is not None else _gist(stream)
    message = f"a stream was expected, but the body is {what}"
    line = 1 if stream.events.body.size else None
    stream.own_findings.add(Finding(framing.NOT_A_STREAM, message, None, line, 0))


def _gist(stream: "Stream") -> str:
    head = stream.events.body.slice(0, 8192).decode(errors="replace").strip("\ufeff \r\n\t")
    if head.startswith("<"):
        title = _HTML_TITLE.search(head)
        return "an HTML page" + (f", {quote(title[1].strip(), 80)}" if title else "")
    if head.startswith(":"):
        return "only comments"
    if head.startswith("{") and jsontext.decode_object(head.partition("\n")[0]):
        return "JSON Lines, not SSE"
    return quote(head, 120) if head else "empty"


def _check_content_type(stream: "Stream") -> None:
    framer, response = stream.events.framer, stream.response
    # Importers may know the status and nothing more.
    if not (framer and response and response.headers) or response.media_type == framer.content_type:
        return
    stated = header(response.headers, "content-type")
    # Cassettes leave headers out, or put a placeholder in their place.
    if stream.origin == "imported" and "/" not in (stated or ""):
        return
    name = "SSE" if isinstance(framer, SseFramer) else "this framing"
    message = f"Content-Type is {quote(stated) if stated else 'missing'}, "
    message += f"where {name} needs `{framer.content_type}`"
    stream.own_findings.add(Finding(framing.WRONG_CONTENT_TYPE, message))


def _add(stream: "Stream", rule: Rule, message: str, advice: str | None = None) -> None:
    """A finding at the end of the body."""
    stream.own_findings.add(Finding(rule, message, offset=stream.events.body.size, advice=advice))
