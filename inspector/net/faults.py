"""What `serve` sends for an exchange: its reads at their times, with any faults put in."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Literal

from msgspec import Struct

from inspector.recording.exchange import Exchange
from inspector.recording.records import Headers, Response
from inspector.stream.stream import Stream
from inspector.wire import jsontext
from inspector.wire.array import ArrayFramer
from inspector.wire.aws import AwsFramer, encode_frame
from inspector.wire.jsontext import Object
from inspector.wire.sse import encode_event

# The pace of a body that has no times.
_EVEN_GAP = 0.02
_UNKNOWN = "inspector_unknown_event"
_INSIDE_A_CHARACTER = re.compile(rb"(?<=[\xc2-\xf4])")

Step = tuple[float, bytes]


class Faults(Struct, frozen=True):
    """Events are counted from 1; after event 0 is before the first."""

    cut_after: int | None = None
    stall_after: int | None = None
    stall_for: float = 3600.0
    error_after: int | None = None
    unknown_after: int | None = None
    ping_every: int | None = None
    split: Literal["byte", "character"] | None = None
    buffer: bool = False


class Script(Struct):
    """Times are seconds after the request. With no response, the connection is just closed."""

    response: Response | None
    responds_at: float
    steps: list[Step]
    ends_at: float
    ends_cleanly: bool
    # The step before which to stall. A stall is not scaled with the pace.
    stall_before: int | None = None


def script_for(exchange: Exchange, faults: Faults) -> Script:
    stream = Stream()
    stream.apply(exchange.records())
    stream.close()
    untouched = faults == Faults() and all(time is not None for time, _ in exchange.reads)
    times = [exchange.requested_at, exchange.responded_at, *(t for t, _ in exchange.reads[:1])]
    zero = next((time for time in times if time is not None), 0.0)
    responds_at = (exchange.responded_at or zero) - zero
    if untouched or stream.abandoned:
        steps, encoded = (
            [((t or zero) - zero, data) for t, data in exchange.reads],
            exchange.encoded,
        )
    else:
        steps, encoded = _decoded_steps(stream, zero, responds_at), False
    last = steps[-1][0] if steps else responds_at
    how = exchange.end.how if exchange.end else "cancelled"
    clean = how == "closed" or (how == "cancelled" and stream.assembly.ended_at is not None)
    ends_at = last if exchange.ended_at is None else exchange.ended_at - zero
    script = Script(exchange.response, responds_at, steps, ends_at, clean)
    _inject(script, stream, faults)
    if exchange.response or exchange.reads:
        length = sum(len(data) for _, data in script.steps) if script.ends_cleanly else None
        script.response = _response(exchange, stream, length, encoded=encoded)
    return script


def _decoded_steps(stream: Stream, zero: float, responds_at: float) -> list[Step]:
    events, body = stream.events, stream.events.body
    if body.read_times:
        times, ends = [time - zero for time in body.read_times], list(body.read_ends)
    else:
        ends = [*events.offsets[1:], body.size]
        times = [responds_at + _EVEN_GAP * step for step in range(len(ends))]
    pieces = (body.slice(*bounds) for bounds in pairwise([0, *ends]))
    return [step for step in zip(times, pieces, strict=True) if step[1]]


def _inject(script: Script, stream: Stream, faults: Faults) -> None:
    dialect, count = stream.dialect, len(stream.events)
    added: dict[int, bytes] = {}
    if faults.ping_every:
        ping = _event(stream, *dialect.ping_event) if dialect.ping_event else _comment(stream)
        added = dict.fromkeys(range(faults.ping_every, count, faults.ping_every), ping)
    if (after := faults.unknown_after) is not None:
        name = _UNKNOWN if dialect.names_events or dialect.is_binary else ""
        added[min(after, count)] = added.get(after, b"") + _event(stream, name, {"type": _UNKNOWN})
    stops = [after for after in (faults.cut_after, faults.error_after) if after is not None]
    marks = sorted({min(n, count) for n in (*added, *stops, faults.stall_after) if n is not None})
    steps: list[Step] = []
    stall_offset = None
    for after, section in zip([*marks, None], _sections(script.steps, stream, marks), strict=True):
        steps += section
        time = steps[-1][0] if steps else script.responds_at
        if after is None:
            break
        if faults.stall_after is not None and after == min(faults.stall_after, count):
            stall_offset = sum(len(data) for _, data in steps)
        steps += [(time, added[after])] if added.get(after) else []
        if stops and after == min(*stops, count):
            script.ends_at, script.ends_cleanly = time, min(stops) != faults.cut_after
            steps += [(time, _last_words(stream, after))] if script.ends_cleanly else []
            break
    script.steps = _reshaped(steps, faults)
    if stall_offset is not None:
        sent = list(accumulate(len(data) for _, data in script.steps))
        script.stall_before = bisect_right(sent, stall_offset)


def _sections(steps: list[Step], stream: Stream, marks: list[int]) -> list[list[Step]]:
    """The steps, parted after each of the marked events."""
    events = stream.events
    if isinstance(events.framer, ArrayFramer):
        cuts = [events.ends[after - 1] if after else events.offsets[0] for after in marks]
    else:
        cuts = [events.offsets[n] if n < len(events) else events.body.size for n in marks]
    sections: list[list[Step]] = [[] for _ in range(len(cuts) + 1)]
    offset = 0
    for time, data in steps:
        while data:
            section = bisect_right(cuts, offset)
            length = min(len(data), cuts[section] - offset) if section < len(cuts) else len(data)
            sections[section].append((time, data[:length]))
            data, offset = data[length:], offset + length
    return sections


def _reshaped(steps: list[Step], faults: Faults) -> list[Step]:
    if faults.buffer and steps:
        steps = [(steps[-1][0], b"".join(data for _, data in steps))]
    if faults.split == "byte":
        return [(time, data[at : at + 1]) for time, data in steps for at in range(len(data))]
    if faults.split == "character":
        return [(t, part) for t, data in steps for part in _INSIDE_A_CHARACTER.split(data) if part]
    return steps


def _event(stream: Stream, name: str, payload: Object) -> bytes:
    data = jsontext.encode(payload)
    if isinstance(stream.events.framer, AwsFramer):
        return encode_frame(name, data)
    return (
        b",\n" + data if isinstance(stream.events.framer, ArrayFramer) else encode_event(data, name)
    )


def _comment(stream: Stream) -> bytes:
    """Keep-alive for a dialect without pings. AWS frames have no equivalent."""
    framer = stream.events.framer
    return (
        b""
        if isinstance(framer, AwsFramer)
        else b"\n"
        if isinstance(framer, ArrayFramer)
        else b": ping\n\n"
    )


def _last_words(stream: Stream, after: int) -> bytes:
    error = _event(stream, *stream.dialect.error_event)
    if isinstance(stream.events.framer, ArrayFramer):
        return (error if after else error.lstrip(b",")) + b"\n]"
    return error


def _response(exchange: Exchange, stream: Stream, length: int | None, *, encoded: bool) -> Response:
    recorded = exchange.response or Response()
    headers: Headers = []
    for name, value in recorded.headers:
        if name.lower() == "content-length":
            headers += [] if length is None else [(name, str(length))]
        elif encoded or name.lower() != "content-encoding":
            headers.append((name, value))
    if not recorded.media_type and stream.events.framer and len(stream.events):
        headers.append(("content-type", stream.events.framer.content_type))
    return Response(
        recorded.status if 200 <= recorded.status < 600 else 502, recorded.http, headers
    )
