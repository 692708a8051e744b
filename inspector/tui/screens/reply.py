"""Going on with a conversation: a result for each tool call, and the next message."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import TextArea

from inspector.dialects.prompts import ToolResult
from inspector.recording.records import Request
from inspector.stream.stream import Stream
from inspector.text import shorten
from inspector.tui.screens.dialogs import Dialog, plain

Answer = tuple[list[ToolResult], str]


class ReplyScreen(Dialog[Answer]):
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = """
    ReplyScreen VerticalScroll { height: auto; max-height: 18; padding-top: 1; }
    ReplyScreen TextArea { height: 3; margin-bottom: 1; }
    """
    BINDINGS = [Binding("ctrl+s", "send", "Send", priority=True)]
    KEYS = "tab next field · ^s send · esc cancel"

    def __init__(self, stream: Stream, request: Request) -> None:
        super().__init__(f"Reply to {request.url.partition('://')[2].partition('/')[0]}")
        blocks = stream.assembly.blocks
        self._calls = [b for b in blocks if b.kind == "tool" and b.complete and not b.choice][:100]

    def content(self) -> Iterable[Widget]:
        labels = [f"Result of {call.name} {shorten(str(call.text), 200)}" for call in self._calls]
        labels.append("Your message, if any" if labels else "Your message")
        fields = (
            (plain(label), TextArea(compact=True, highlight_cursor_line=False)) for label in labels
        )
        yield VerticalScroll(*(widget for pair in fields for widget in pair), can_focus=False)

    def action_send(self) -> None:
        *outputs, text = (area.text for area in self.query(TextArea))
        results = [
            ToolResult(call.call_id, call.name, output)
            for call, output in zip(self._calls, outputs, strict=True)
        ]
        if results or text.strip():
            self.dismiss((results, text.strip()))
        else:
            self.notify("Type a message first.")
