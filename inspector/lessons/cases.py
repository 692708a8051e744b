"""The streams that a learner's parser is graded on. Each holds one trap, and no other."""

from msgspec import Struct

from inspector.wire import jsontext
from inspector.wire.jsontext import Object
from inspector.wire.sse import encode_event


class Case(Struct, frozen=True):
    name: str
    trap: str
    lesson: int
    # The event that springs the trap.
    event: int
    body: bytes


def _event(type: str, **fields: object) -> bytes:
    return encode_event(jsontext.encode({"type": type, **fields}), type)


def _start(index: int, type: str, **fields: object) -> bytes:
    return _event("content_block_start", index=index, content_block={"type": type, **fields})


def _delta(index: int, type: str, **fields: object) -> bytes:
    return _event("content_block_delta", index=index, delta={"type": type, **fields})


def _stop(index: int) -> bytes:
    return _event("content_block_stop", index=index)


def _words(index: int, *fragments: str) -> bytes:
    return b"".join(_delta(index, "text_delta", text=each) for each in fragments)


def _text(index: int, *fragments: str) -> bytes:
    return _start(index, "text", text="") + _words(index, *fragments) + _stop(index)


def _call(index: int, type: str = "tool_use") -> bytes:
    return _start(index, type, id=f"toolu_{index}", name="look_up", input={})


def _input(index: int, *fragments: str) -> bytes:
    return b"".join(_delta(index, "input_json_delta", partial_json=each) for each in fragments)


def _opening(output_tokens: int = 0) -> bytes:
    usage = {"input_tokens": 20, "output_tokens": output_tokens}
    message: Object = {
        "id": "msg_scripted",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
    }
    return _event(
        "message_start", message=message | {"content": [], "stop_reason": None, "usage": usage}
    )


def _ending(reason: str | None = "end_turn", **usage: int | None) -> bytes:
    return _event(
        "message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 9} | usage
    )


def _message(*blocks: bytes, reason: str = "end_turn") -> bytes:
    return _opening() + b"".join(blocks) + _ending(reason) + _event("message_stop")


_PLAIN = _message(_text(0, "Hello", ", world."))
_BROKEN_OFF = _opening() + _text(0, "Done.") + _start(1, "text", text="") + _words(1, "Half a")
_SIGNED = _delta(0, "signature_delta", signature="c2NyaXB0ZWQ=") + _stop(0)
_THINKING = _start(0, "thinking", thinking="")
_SOURCE = {"type": "web_search_result_location", "url": "https://example.org", "cited_text": "9:00"}

CASES = (
    Case("plain", "Text deltas are appended to their block.", 3, 3, _PLAIN),
    Case("crlf", "Lines may end in CRLF.", 2, 1, _PLAIN.replace(b"\n", b"\r\n")),
    Case(
        "no-space",
        "The space after a field's colon is optional.",
        2,
        1,
        _PLAIN.replace(b"data: ", b"data:").replace(b"event: ", b"event:"),
    ),
    Case(
        "comments",
        "A line that starts with a colon is a comment, and a block with no data is no event.",
        2,
        2,
        _message(b": keep-alive\n\n", _text(0, "Hello")),
    ),
    Case(
        "multi-line-data",
        "Several data lines join, with a line feed, into one payload.",
        2,
        3,
        _PLAIN.replace(b'"delta":{"type":"text', b'\ndata: "delta":{"type":"text', 1),
    ),
    Case(
        "line-separators",
        "U+2028 and U+0085 are data, not line ends.",
        2,
        3,
        _message(_text(0, "one\u2028two\x85three")),
    ),
    Case(
        "split-character",
        "A read may end inside a character: decode whole lines, not reads.",
        2,
        3,
        _message(_text(0, "雨あがり。🌈" * 12_000)),
    ),
    Case(
        "unknown-types",
        "Pings, and events and deltas of unknown types, are ignored.",
        3,
        3,
        _message(
            _start(0, "text", text=""),
            _event("ping"),
            _event("message_hint", hint="new"),
            _delta(0, "emphasis_delta", strength=2),
            _words(0, "Hello"),
            _stop(0),
        ),
    ),
    Case(
        "tool-fragments",
        "A fragment of tool input is not JSON: buffer, and parse once at the stop.",
        4,
        3,
        _message(
            _call(0),
            _input(0, '{"ci', 'ty": "S\\u00', 'e3o", "n": 1', "0}"),
            _stop(0),
            reason="tool_use",
        ),
    ),
    Case(
        "interleaved-tools",
        "Each index has a buffer of its own.",
        4,
        5,
        _message(
            *(_call(0), _call(1), _input(0, '{"a": '), _input(1, '{"b": ')),
            *(_input(0, "1}"), _input(1, "2}"), _stop(0), _stop(1)),
            reason="tool_use",
        ),
    ),
    Case(
        "empty-tool-input",
        "If the buffer stays empty, the input is the start event's.",
        4,
        4,
        _message(_call(0), _input(0, ""), _stop(0), reason="tool_use"),
    ),
    Case(
        "truncated-tool-input",
        "Input that does not parse is never completed: give it as partial_json, and no input.",
        4,
        4,
        _message(_call(0), _input(0, '{"city": "Os'), _stop(0), reason="max_tokens"),
    ),
    Case(
        "signature",
        "Thinking is appended to its own field, and its signature is kept.",
        6,
        4,
        _message(_THINKING, _delta(0, "thinking_delta", thinking="Hm."), _SIGNED, _text(1, "Yes.")),
    ),
    Case(
        "omitted-thinking",
        "A thinking block with no text is kept, for its signature.",
        6,
        3,
        _message(_THINKING, _SIGNED, _text(1, "Yes.")),
    ),
    Case(
        "server-tool",
        "A server tool's input streams like any other, and its result has no deltas.",
        7,
        5,
        _message(
            *(_call(0, "server_tool_use"), _input(0, '{"query": "ferry"}'), _stop(0)),
            *(_start(1, "web_search_tool_result", tool_use_id="toolu_0", content=[]), _stop(1)),
        ),
    ),
    Case(
        "citations",
        "A citation is pushed onto its block's list.",
        7,
        3,
        _message(
            _start(0, "text", text=""),
            _delta(0, "citations_delta", citation=_SOURCE),
            _words(0, "At 9."),
            _stop(0),
        ),
    ),
    Case(
        "fallback",
        "A fallback block changes the message's model.",
        7,
        2,
        _message(_start(0, "fallback", to={"model": "scripted-second"}), _stop(0), _text(1, "Hi")),
    ),
    Case(
        "cumulative-usage",
        "Usage is a running total: overwrite each count that is not null, and never add.",
        8,
        6,
        _opening(1)
        + _text(0, "Hi")
        + _ending(None, output_tokens=5)
        + _ending(input_tokens=None)
        + _event("message_stop"),
    ),
    Case(
        "error-event",
        "An error event is reported under `error`.",
        9,
        5,
        _opening()
        + _text(0, "Done.")
        + _event("error", error={"type": "overloaded_error", "message": "Busy"}),
    ),
    Case("cut", "After a cut, only the blocks that stopped are content.", 9, 6, _BROKEN_OFF),
    Case(
        "unterminated-event",
        "An event that the body ends in is dropped.",
        9,
        5,
        _opening() + _text(0, "Done.") + _ending()[:40],
    ),
)
