"""The longer text on the event at the cursor, its findings, and its place in the grammar."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget

from inspector.dialects.explanations import State, Texts
from inspector.stream import explain
from inspector.tui.panes.canvas import Bar
from inspector.tui.rows import Row, row
from inspector.tui.screens.dialogs import Dialog, plain
from inspector.tui.screens.prose import Prose
from inspector.tui.view import View


class ExplainScreen(Dialog[None]):
    BINDINGS = [Binding("x", "dismiss", "Close")]
    KEYS = "↑↓ scroll · esc close"

    def __init__(self, view: View) -> None:
        kind = (
            f"Event {view.cursor} · {view.stream.kind_of(view.cursor)}"
            if view.cursor
            else "No event"
        )
        super().__init__(kind, "tall")
        self._view = view

    def content(self) -> Iterable[Widget]:
        yield VerticalScroll(*self._parts())

    def _parts(self) -> Iterable[Widget]:
        view, stream, cursor = self._view, self._view.stream, self._view.cursor
        for finding in view.findings:
            is_here = stream.event_of(finding) == cursor or cursor in finding.repeats
            if is_here and (finding.severity != "note" or finding.offset is not None):
                yield Prose(f"## {finding.rule.name}")
                yield plain(f"{finding.text}. {finding.advice or ''}\n")
                yield Prose(finding.rule.markdown)
        if not cursor:
            return
        yield plain(explain.line_for(stream, cursor).replace("\n", "↵") + "\n")
        rows = grammar_rows(*explain.place_in_grammar(stream, cursor))
        diagram = Bar(lambda _: rows, id="grammar")
        diagram.styles.height = len(rows) + 1
        yield diagram
        text = explain.explanation_of(stream, cursor).markdown
        related = (
            f"\n## {name}\n\n{each.line}\n"
            for name, each in explain.related(stream, cursor)
            if name.isidentifier()
        )
        yield Prose(text + "".join(related))


def grammar_rows(texts: Texts, here: State | None) -> list[Row]:
    width = max(len(state.name) + 2 * state.depth for state in texts.grammar) + 2
    rows = []
    for state in texts.grammar:
        is_next = state.name in here.next if here else state is texts.grammar[0]
        remarks = ["you are here"] * (state is here) + ["may come next"] * is_next
        style = "primary bold" if state is here else "ok" if is_next else "muted"
        sign = "●" if state is here else "→" if is_next else "○"
        name = state.name.ljust(width - 2 * state.depth)
        rails = ("│ " * state.depth, "faint")
        rows.append(row(rails, (f"{sign} {name}", style), (", and ".join(remarks), "muted")))
    return [*rows, row((f"At any point: {texts.anywhere}.", "muted"))]
