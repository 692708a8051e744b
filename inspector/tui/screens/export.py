"""Exporting the open exchange to a new file."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from textual.widget import Widget
from textual.widgets import Checkbox, Input, RadioButton, RadioSet

from inspector.errors import InspectorError
from inspector.exporters import SUFFIXES, export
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
        self._session, self._exchange = session, exchange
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

    def on_input_submitted(self, event: Input.Submitted) -> None:
        path, anonymize = Path(event.value).expanduser(), self.query_one(Checkbox).value
        self.run_worker(self._save(path, self._format(), anonymize), exclusive=True)

    async def _save(self, path: Path, format: str, anonymize: bool) -> None:
        def write() -> None:
            source = self._session.second_source()
            save(export(source, [self._exchange], format, anonymize=anonymize), path)

        frame = self.children[0]
        frame.loading = True
        try:
            await asyncio.to_thread(write)
        except InspectorError as error:
            frame.loading = False
            self.notify(visible(str(error)), severity="error", markup=False)
        else:
            self.app.notify(visible(f"Saved {path}"), markup=False)
            self.dismiss()

    def _format(self) -> str:
        return list(_TITLES)[self.query_one(RadioSet).pressed_index]
