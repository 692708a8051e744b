"""JSON Lines of decoded events, as SDKs log them and as the Claude Agent SDK prints them.

The framing was lost when the events were decoded, so each gets its dialect's usual one back.
"""

from base64 import b64encode

from msgspec import Struct

from inspector import dialects, limits
from inspector.dialects import Dialect
from inspector.recording.exchange import Exchange
from inspector.recording.records import End, FileLines
from inspector.recording.source import MemorySource
from inspector.wire import jsontext
from inspector.wire.aws import FAILURE_PREFIX, encode_frame
from inspector.wire.jsontext import Object, objects_at, text_at
from inspector.wire.sse import encode_event

_OPENING_TYPES = ("message_start", "response.created", "messageStart")
# The Agent SDK's own lines, between the events that it passes on.
_AGENT_TYPES = ("system", "assistant", "user", "result", "rate_limit_event", "tool_progress")
_DECIDING_LINES = 200


class _Logged(Struct):
    line: int
    name: str
    data: bytes
    # The message that it belongs to, where the events say; and its lane, where agents interleave.
    id: str = ""
    lane: str = ""


def read(data: bytes) -> MemorySource | None:
    lines = _lines(data)
    first = filter(None, (_logged(*line) for line in lines[:_DECIDING_LINES]))
    dialect = next(filter(None, (dialects.for_data(e.name, e.data) for e in first)), None)
    # A lone object may as well be an unstreamed response.
    if dialect is None or len(lines) < 2 or not jsontext.decode_object(lines[0][1]):
        return None
    messages: list[list[_Logged]] = []
    lanes: dict[str, tuple[str, list[_Logged]]] = {}
    for event in filter(None, (_logged(*line) for line in lines)):
        id, message = lanes.get(event.lane, ("", []))
        if not message or _starts_another(event, id, message):
            id, message = "", []
            messages.append(message)
        message.append(event)
        lanes[event.lane] = id or event.id, message
    return MemorySource([_exchange(message, dialect) for message in messages])


def _lines(data: bytes) -> list[tuple[int, bytes]]:
    """The events, each with its line. Those of a JSON list, which people also save, count as 1."""
    if data.lstrip().startswith(b"["):
        return [(1, jsontext.encode(each)) for each in objects_at(jsontext.decode_or_none(data))]
    if not data.lstrip().startswith(b"{"):
        return []
    limits.check_lines(data)
    return [
        (number, line) for number, raw in enumerate(data.splitlines(), 1) if (line := raw.strip())
    ]


def _logged(number: int, line: bytes) -> _Logged | None:
    payload, lane = jsontext.decode_object(line), ""
    if payload.get("type") == "stream_event":
        lane = text_at(payload, "session_id") + text_at(payload, "parent_tool_use_id")
        line = jsontext.encode(payload.get("event"))
        payload = jsontext.decode_object(line)
    elif text_at(payload, "type") in _AGENT_TYPES or "session_id" in payload:
        return None
    if wrapped := _bedrock(payload):
        return _Logged(number, *wrapped)
    name = text_at(payload, "type")
    id = (
        text_at(payload, "id")
        or text_at(payload, "responseId")
        or text_at(payload, "message", "id")
    )
    return _Logged(number, name if name.isprintable() else "", line, id, lane)


def _bedrock(payload: Object) -> tuple[str, bytes] | None:
    """boto3 yields each event under its name."""
    if len(payload) != 1:
        return None
    ((name, inner),) = payload.items()
    if not isinstance(inner, dict) or not name.isascii() or len(name) > 60:
        return None
    if name.endswith("Exception"):
        return FAILURE_PREFIX + name, jsontext.encode(inner)
    if name == "chunk" and text_at(inner, "bytes").startswith("{"):
        inner = {"bytes": b64encode(inner["bytes"].encode(errors="surrogatepass")).decode()}
    known = name in ("chunk", "metadata") or name.startswith(("messageS", "contentBlock"))
    return (name, jsontext.encode(inner)) if known else None


def _starts_another(event: _Logged, id: str, message: list[_Logged]) -> bool:
    if event.name in _OPENING_TYPES:
        # The same start twice in a row is a fault for the checks to find, not a new message.
        return message[-1].name not in (event.name, "ping")
    last = jsontext.decode_object(message[-1].data) if event.id and id and event.id != id else {}
    reasons = [jsontext.dig(last, "choices", 0, "finish_reason"), last.get("usage")]
    return any(reasons) or bool(jsontext.dig(last, "candidates", 0, "finishReason"))


def _exchange(events: list[_Logged], dialect: Dialect) -> Exchange:
    exchange = Exchange(end=End("closed"))
    exchange.note("framed the logged events again; their original bytes and times are unknown")
    if dialect.is_binary:
        body = b"".join(encode_frame(event.name, event.data) for event in events)
    else:
        named = dialect.names_events
        frames = [encode_event(event.data, event.name if named else "") for event in events]
        pairs, line = [], 1
        for event, frame in zip(events, frames, strict=True):
            pairs.append((line, event.line))
            line += frame.count(b"\n")
        # SDKs swallow the sentinel, so its absence from a log says nothing.
        finished = any(b'finish_reason":"' in e.data.replace(b" ", b"") for e in events[-4:])
        body = b"".join(frames) + (encode_event(b"[DONE]") if finished and not named else b"")
        exchange.file_lines = FileLines(pairs)
    exchange.reads = [(None, body)]
    return exchange
