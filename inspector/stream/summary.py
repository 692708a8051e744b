"""One event in a few words, from what it did to the assembly. No vendor is known here."""

from bisect import bisect_left

from inspector.stream.stream import Stream
from inspector.text import number, shorten
from inspector.wire import jsontext

_LONGEST = 300


def summarize(stream: Stream, event: int) -> str:
    """Stream text, as it came: whoever shows it makes it visible."""
    assembly, block = stream.assembly, stream.block_of(event)
    if assembly.failed_at == event and stream.kind_of(event) == "error":
        return str(assembly.failure)
    parts = []
    if block:
        fragment = block.text.added_by(event, _LONGEST)
        at = bisect_left(block.changes, event, key=lambda change: change.event)
        changes = [change for change in block.changes[at : at + 3] if change.event == event]
        if event == block.opened and (block.name or not fragment):
            parts.append(block.title)
        parts += [fragment] if fragment else [_change(c.name, c.value) for c in changes]
        if event == block.closed and not parts:
            parts.append(f"{block.title}{' withdrawn' * block.discarded}")
    at = bisect_left(assembly.stops, event, key=lambda stop: stop.event)
    parts += [stop.reason for stop in assembly.stops[at : at + 3] if stop.event == event]
    if not (block and parts):
        parts += [name for at, name in assembly.models[:100] if at == event]
        if assembly.usage.last_event(event) == event:
            usage = assembly.usage.at(event)
            counts = (("in", usage.input), ("out", usage.output))
            parts += [f"{name} {number(count)}" for name, count in counts if count is not None]
    if parts or block:
        return " · ".join(parts)
    # Of an event that the fold made nothing of, the data is all there is to show.
    kind = stream.kind_of(event)
    is_opaque = kind in assembly.unknown_kinds or kind in ("unreadable", "unfinished")
    return _raw(stream, event) if is_opaque or not stream.dialect.is_json else ""


def _change(name: str, value: jsontext.Json) -> str:
    label = jsontext.text_at(value, "title") or jsontext.text_at(value, "url")
    return f"{name} {shorten(label or (value if isinstance(value, str) else ''), 60)}".strip()


def _raw(stream: Stream, number: int) -> str:
    event = stream.events[number]
    fields = [
        f"{name} {value}" for name, value in (("id", event.id), ("retry", event.retry)) if value
    ]
    return " · ".join([*fields, event.data[:_LONGEST].decode(errors="replace")])
