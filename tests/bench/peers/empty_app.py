"""The least that a Textual app can do: one line, which a key changes."""

from textual.app import App
from textual.widgets import Static


class Empty(App):
    presses = 0

    def compose(self):
        yield Static("ready")

    def on_key(self):
        self.presses += 1
        self.query_one(Static).update(f"press {self.presses}.")


Empty().run()
