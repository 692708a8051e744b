"""Home: a new request, the demo, the lessons, and the saved and bundled recordings."""

import asyncio
import os
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct
from textual.app import ComposeResult
from textual.binding import Binding

from inspector.errors import InspectorError
from inspector.importers import open_path
from inspector.recording.folders import bundled_folder, saved_folder
from inspector.rules import Verdict
from inspector.stream.listing import Listing
from inspector.text import size
from inspector.tui.panes import bars
from inspector.tui.panes.canvas import Bar
from inspector.tui.panes.table import Table
from inspector.tui.pumping import start_pump
from inspector.tui.rows import Row, fit, row
from inspector.tui.screens.base import BaseScreen
from inspector.tui.screens.dialogs import Confirm
from inspector.tui.session import Session

_ACTIONS = (
    ("demo", "Watch a live stream", "a scripted demo; it needs no key"),
    ("compose", "New request", "a form, a JSON body or a curl command"),
    ("learn", "Learn the protocol", "twelve short lessons"),
    ("open_file", "Open a file", "HAR, cassette, curl output; or just paste a stream"),
)
_GRAVEST_FIRST: tuple[Verdict, ...] = ("broken", "failed", "unfinished", "ok")


class Shelved(Struct):
    path: Path
    is_saved: bool
    size: int
    modified: float
    model: str = ""
    verdict: Verdict | None = None
    is_read: bool = False


class HomeScreen(BaseScreen):
    DEFAULT_CSS = "HomeScreen Table { padding: 0 1; }"
    BINDINGS = [
        Binding("s", "compose", "New request", id="new-request"),
        Binding("f2,R", "rename", "Rename the saved recording", id="rename"),
        Binding("delete,D", "delete", "Delete the saved recording", id="delete"),
    ]
    HELP_TEXT = (
        "Choose with `↑` `↓` and `Enter`, or click. A pasted stream or curl command opens at once."
    )

    def __init__(self) -> None:
        super().__init__()
        self.shelf: list[Shelved] = []
        self.table = Table(lambda: len(_ACTIONS) + len(self.shelf), self._draw)

    def compose(self) -> ComposeResult:
        yield Bar(lambda width: bars.title("See what an LLM stream really sent", "", width))
        yield self.table
        yield self.key_bar()

    def key_hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "choose"), ("enter", "open"), ("rename", "rename"), ("delete", "delete")]

    def on_screen_resume(self) -> None:
        self._restock()

    async def on_table_chosen(self, message: Table.Chosen) -> None:
        if message.index < len(_ACTIONS):
            await self.run_action(_ACTIONS[message.index][0])
        else:
            await self._open(self.shelf[message.index - len(_ACTIONS)].path)

    async def action_demo(self) -> None:
        from inspector.dialects.prompts import Prompt, Turn
        from inspector.net.building import from_prompt
        from inspector.net.providers import DEMO_QUESTION, provider_named

        demo, session = provider_named("demo"), Session()
        request = from_prompt(
            demo, Prompt(demo.model, [Turn("user", DEMO_QUESTION)]), os.environ, "", []
        )
        self.inspector.watch_capture(session)
        try:
            self.inspector.open(session, await session.send(request, demo.name))
        except InspectorError as error:
            self.inspector.tell(str(error), is_error=True)

    def action_compose(self) -> None:
        from inspector.tui.screens.composer import ComposerScreen

        self.app.push_screen(ComposerScreen(Session()))

    def action_learn(self) -> None:
        from inspector.tui.screens.lessons import LessonsScreen

        self.app.push_screen(LessonsScreen())

    def action_open_file(self) -> None:
        advice = "Its path. The format is told by its content."
        self.ask("Open a file", "", advice, lambda name: self._open(Path(name).expanduser()))

    def action_rename(self) -> None:
        if path := self._chosen_saved():
            rename = partial(self._change, _rename, path)
            self.ask("Rename", path.stem, "The recording's new name.", rename)

    def action_delete(self) -> None:
        if path := self._chosen_saved():
            question = Confirm(f"Delete {path.name}? This cannot be undone.")
            self.show(question, lambda _: self._change(Path.unlink, path))

    async def _open(self, path: Path) -> None:
        try:
            self.inspector.open(Session(await asyncio.to_thread(open_path, path), path))
        except InspectorError as error:
            self.inspector.tell(f"{path.name}: {error}", is_error=True)

    def _chosen_saved(self) -> Path | None:
        index = self.table.selected - len(_ACTIONS)
        if 0 <= index < len(self.shelf) and self.shelf[index].is_saved:
            return self.shelf[index].path
        self.inspector.tell("Choose a saved recording first.")
        return None

    def _change(self, change: Callable[..., None], *arguments: object) -> None:
        try:
            change(*arguments)
        except (OSError, ValueError) as error:
            self.inspector.tell(str(getattr(error, "strerror", error)), is_error=True)
        self._restock()

    def _restock(self) -> None:
        known = {(each.path, each.size): each for each in self.shelf}
        saved = sorted(_shelved(saved_folder(), is_saved=True), key=lambda each: -each.modified)
        found = saved + sorted(
            _shelved(bundled_folder(), is_saved=False), key=lambda each: each.path.stem
        )
        self.shelf = [known.get((each.path, each.size), each) for each in found]
        self.table.select(self.table.selected)
        steps = (step for each in self.shelf if not each.is_read for step in _read(each))
        busy = [True]

        def step() -> bool:
            busy[0] = self.is_current and next(steps, False)
            return busy[0]

        start_pump(self, step, self.table.redraw, lambda: not busy[0])

    def _draw(self, index: int, width: int) -> list[Row]:
        if index < len(_ACTIONS):
            _, title, more = _ACTIONS[index]
            return [Row()] * (index == 0) + [
                row((f"{title:<22}", "bold"), (more, "muted"), target=index)
            ]
        at = index - len(_ACTIONS)
        each, heading = self.shelf[at], []
        if at == 0 or self.shelf[at - 1].is_saved != each.is_saved:
            heading = [
                Row(),
                row(
                    ("Saved recordings" if each.is_saved else "Bundled recordings", "primary bold")
                ),
            ]
        column = min(36, max(8, (width - 35) // 2))
        verdict, style = bars.verdict_span(each.verdict) if each.verdict else ("", "")
        date = f"{datetime.fromtimestamp(each.modified):%d %b %H:%M}" if each.is_saved else ""
        cells = [
            (fit(each.path.stem, column + 6), ""),
            (f" {fit(each.model, column - 6)} ", "muted"),
        ]
        facts = (f" {date:>12} {size(each.size):>8}", "muted")
        return [
            *heading,
            row(*cells, (fit(verdict, 12), style.replace(" bold", "")), facts, target=index),
        ]


def _shelved(folder: Path, *, is_saved: bool) -> Iterator[Shelved]:
    for path in folder.glob("*.jsonl"):
        if path.is_file():
            status = path.stat()
            yield Shelved(path, is_saved, status.st_size, status.st_mtime)


def _read(shelved: Shelved) -> Iterator[bool]:
    """Fill in a recording's model and gravest verdict, a slice at a time."""
    verdicts: dict[int, Verdict] = {}
    try:
        listing = Listing(open_path(shelved.path))
        while (changed := listing.pump()) is not None:
            for entry in changed:
                verdicts[entry.number] = entry.verdict
                shelved.model = shelved.model or entry.model or ""
            yield True
    except InspectorError:
        shelved.model = "(unreadable)"
    shelved.verdict = min(verdicts.values(), key=_GRAVEST_FIRST.index, default=None)
    shelved.is_read = shelved.verdict != "unfinished"


def _rename(path: Path, name: str) -> None:
    target = path.with_name(f"{name.removesuffix('.jsonl')}.jsonl")
    if target.exists() and target != path:
        raise ValueError(f"{target.name} exists and is never overwritten")
    path.rename(target)
