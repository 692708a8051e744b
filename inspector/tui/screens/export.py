"""Exporting the open exchange to a new file."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from textual.widget import Widget
from textual.widgets import Checkbox, Input, RadioButton, RadioSet

from inspector.errors import InspectorError
from inspector.exporters import SUFFIXES, export
from inspector.recording.source import MemorySource
from inspector.recording.writer import save
from inspector.text import visible
from inspector.tui.screens.dialogs import Dialog, plain
from inspector.tui.session import Session

_TITLES = {"recording": "Recording", "body": "Bare body", "har": "HAR", "curl": "curl command"}


class ExportScreen(Dialog[None]):
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = (
        "ExportScreen RadioSet, ExportScreen Checkbox { margin-top: 1; background: $background; }"
    )
    KEYS = "tab next · space choose · enter in the name saves · esc cancel"

    def __init__(self, session: Session, exchange: int) -> None:
        super().__init__(f"Export exchange {exchange}", "small")
        self._source, self._exchange = session.source, exchange
        self._stem = f"{session.path.stem if session.path else 'stream'}-{exchange}"

    def content(self) -> Iterable[Widget]:
        yield plain("To a new file named", "advice")
        yield Input(visible(self._stem) + SUFFIXES["recording"], compact=True)
        buttons = (
            RadioButton(title, name == "recording", compact=True) for name, title in _TITLES.items()
        )
        yield RadioSet(*buttons, compact=True)
        yield Checkbox("Anonymize prompts, content and ids", compact=True)

    def on_radio_set_changed(self) -> None:
        name = self.query_one(Input)
        name.value = (name.value.rpartition(".")[0] or name.value) + SUFFIXES[self._format()]

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        source, path = self._source, Path(event.value).expanduser()
        # A copy, so that the thread shares no open file with the panes.
        copy = MemorySource([source.exchange(self._exchange)], source.origin, source.started)
        pieces = export(copy, [1], self._format(), anonymize=self.query_one(Checkbox).value)
        try:
            await asyncio.to_thread(save, pieces, path)
        except InspectorError as error:
            self.notify(visible(str(error)), severity="error", markup=False)
        else:
            self.app.notify(visible(f"Saved {path}"), markup=False)
            self.dismiss()

    def _format(self) -> str:
        return list(_TITLES)[self.query_one(RadioSet).pressed_index]
