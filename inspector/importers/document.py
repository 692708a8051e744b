"""A body that is one document, saved where a stream was expected: an HTML page or plain JSON."""

from inspector import dialects
from inspector.errors import NoStreamError
from inspector.recording.exchange import Exchange
from inspector.recording.records import End
from inspector.recording.source import MemorySource
from inspector.wire import jsontext


def read(data: bytes) -> MemorySource | None:
    start = data.lstrip()[:1024]
    is_page = start.startswith(b"<") and any(tag in start.lower() for tag in (b"<html", b"<!doc"))
    fields = jsontext.decode_object(data) if start.startswith(b"{") else {}
    is_array = start.startswith(b"[") and b'"candidates"' in start
    if is_page or is_array or fields.get("error") or dialects.for_response(fields):
        return MemorySource([Exchange(reads=[(None, data)], end=End("closed"))])
    if not fields.keys().isdisjoint(("messages", "contents", "input")):
        raise NoStreamError("this is a request body; send it with `inspector send --body FILE`")
    return None
