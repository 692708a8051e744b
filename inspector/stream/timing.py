"""When things happened, in seconds since the request began. None is unknown, never zero."""

from array import array

from msgspec import Struct

from inspector.assembly import Block
from inspector.stream.stream import Stream

_MOST_GAPS = 2000


class Timing(Struct, frozen=True):
    connect: float | None
    headers: float | None
    first_byte: float | None
    # The first content of any kind, and the first answer text.
    first_token: float | None
    first_text: float | None
    total: float | None


def first_content(block: Block) -> int | None:
    """The event that brought a block's first content. A block without deltas arrives whole."""
    if block.text.events:
        return block.text.events[0]
    whole = block.kind == "other" and block.head and block.type != "fallback"
    return block.opened if whole or (block.kind == "tool" and block.complete) else None


def timing_of(stream: Stream, cursor: int | None = None) -> Timing:
    """The moments that had passed by an event, or by the end."""
    count = len(stream.events)
    cursor = count if cursor is None else cursor
    moments, times = stream.moments, stream.events.body.read_times

    def earliest(texts_only: bool) -> float | None:
        first = cursor + 1
        for block in stream.assembly.blocks:
            if block.opened >= first:
                break
            if block.kind == "text" or not texts_only:
                first = min(first, first_content(block) or first)
        return stream.since_request(stream.events.stamp_of(first)) if first <= cursor else None

    return Timing(
        connect=stream.since_request(moments.get("tls", moments.get("connected"))),
        headers=stream.since_request(moments.get("response")),
        first_byte=stream.since_request(times[0] if times else None),
        first_token=earliest(texts_only=False),
        first_text=earliest(texts_only=True),
        total=stream.since_request(moments.get("end")) if cursor == count else None,
    )


def gaps_of(stream: Stream, cursor: int) -> "array[float]":
    """The gaps between the reads up to an event; for a long stream, the latest ones."""
    body = stream.events.body
    reads = body.reads_through(stream.events.ends[cursor - 1]) if cursor else 0
    times = body.read_times[max(0, reads - _MOST_GAPS - 1) : reads]
    return array("d", map(float.__sub__, times[1:], times))


def percentile(ordered: list[float], share: float) -> float | None:
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))] if ordered else None


def tokens_a_second(stream: Stream, cursor: int) -> float | None:
    """Output tokens after the first, over the time from the first token to the last count."""
    log, first = stream.assembly.usage, timing_of(stream, cursor).first_token
    usage = log.at(cursor)
    counted_at = log.last_event(cursor)
    last = stream.since_request(stream.events.stamp_of(counted_at)) if counted_at else None
    if first is None or last is None or not usage.output or last - first < 0.01:
        return None
    # Reasoning that was never shown was produced before the first token.
    shown = any(b.kind == "thinking" and b.text.events for b in stream.assembly.blocks[:50])
    tokens = usage.output - (0 if shown else usage.reasoning or 0)
    return (tokens - 1) / (last - first) if tokens > 1 else None
