"""`?`: what a screen is for, and its keys as they are bound now."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget

from inspector.tui.panes.bars import key_names
from inspector.tui.panes.canvas import Bar
from inspector.tui.rows import row
from inspector.tui.screens.base import BaseScreen
from inspector.tui.screens.dialogs import Dialog
from inspector.tui.screens.prose import Prose

_EVERYWHERE = [
    ("ctrl+p", "The command palette: every action, and the themes"),
    ("back", "Back"),
    ("quit", "Quit"),
]


class HelpScreen(Dialog[None]):
    BINDINGS = [Binding("question_mark", "dismiss", "Close")]
    KEYS = "↑↓ scroll · esc close"

    def __init__(self, about: BaseScreen) -> None:
        super().__init__("Help", "tall")
        self._about = about

    def content(self) -> Iterable[Widget]:
        about = self._about
        actions = [(b.id or "", b.description) for b in about.described_bindings()] + _EVERYWHERE
        rows = [
            row((f"{' '.join(key_names(about, id)):>8}  ", "primary bold"), words)
            for id, words in actions
        ]
        keys = Bar(lambda _: rows)
        keys.styles.height = len(rows)
        yield VerticalScroll(Prose(about.HELP_TEXT), keys)
