"""Our own texts, which are Markdown. Stream text never goes through here."""

from textual.widgets import Markdown


class Prose(Markdown):
    DEFAULT_CSS = """
    Prose { padding: 0; }
    Prose MarkdownH2, Prose MarkdownH3 { margin: 1 0 0 0; text-style: bold; color: $primary; }
    Prose MarkdownFence { margin: 0 0 1 0; padding: 0 1; background: $surface; }
    Prose MarkdownFence > Label { padding: 0; }
    """

    def __init__(self, text: str = "") -> None:
        super().__init__(text, open_links=False)
