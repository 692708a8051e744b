"""Writing a request: as a form, as the raw JSON body, or as a curl command."""

import os
import re

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input, Label, Select, Static, TabbedContent, TabPane, TextArea

from inspector.dialects.prompts import EFFORTS, Prompt, Turn
from inspector.errors import InspectorError
from inspector.net import building
from inspector.net.curl import parse_curl
from inspector.net.providers import (
    DEMO_BASE,
    DEMO_QUESTION,
    Provider,
    all_providers,
    provider_for,
    provider_named,
)
from inspector.recording.records import Request
from inspector.recording.redaction import Redactor
from inspector.text import visible, visible_lines
from inspector.tui.panes import bars
from inspector.tui.panes.canvas import Bar
from inspector.tui.rows import Row
from inspector.tui.screens.base import BaseScreen
from inspector.tui.screens.vault import Vault
from inspector.tui.session import Session
from inspector.wire import jsontext

_TURN = re.compile(r"^(user|assistant):[ \t]*", re.MULTILINE)
_HOLD_KEYS = ("headers", "curl", "url")


class ComposerScreen(BaseScreen):
    OPENS_PASTES = False
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    ComposerScreen #where { height: auto; padding: 0 1; }
    ComposerScreen .field { height: auto; }
    ComposerScreen .field.grows { height: 1fr; }
    ComposerScreen .field > Label { width: 11; color: $text-muted; }
    ComposerScreen .field > Label.second { padding-left: 2; width: 13; }
    ComposerScreen Input, ComposerScreen Select, ComposerScreen TextArea { width: 1fr; }
    ComposerScreen Input, ComposerScreen TextArea { background: $surface; }
    ComposerScreen Input:focus, ComposerScreen TextArea:focus { background: $panel; }
    ComposerScreen TextArea { height: 2; scrollbar-size-vertical: 1; }
    ComposerScreen .grows TextArea, ComposerScreen #body, ComposerScreen #curl { height: 1fr; }
    ComposerScreen TabbedContent { height: 1fr; padding: 0 1; }
    ComposerScreen TabPane { height: 1fr; }
    ComposerScreen TabPane .field { margin-bottom: 1; }
    ComposerScreen TabPane .field:last-child { margin-bottom: 0; }
    ComposerScreen #problem { padding: 0 1; color: $text-error; }
    """
    BINDINGS = [
        Binding("ctrl+s", "send", "Send", id="send", priority=True),
        Binding(
            "ctrl+t",
            "next_tab",
            "Switch between form, JSON body and curl",
            id="next-tab",
            priority=True,
        ),
        Binding("f1", "app.help", "Help", id="composer-help"),
    ]
    HELP_TEXT = (
        "Fill in the form, write the JSON body, or paste a curl command. In **Messages**, start a "
        "line with `user:` or `assistant:` for several turns. Keys come from each vendor's usual "
        "variable, and go only to that vendor or to the base URL set for it. A key that you put in "
        "a header is hidden behind a placeholder. The **demo** provider needs no key: it replays "
        "the bundled recording that Model names."
    )

    def __init__(
        self,
        session: Session,
        *,
        request: Request | None = None,
        provider: str = "",
        curl: str = "",
    ) -> None:
        super().__init__()
        self.session = session
        # How many exchanges had been sent when this screen last sent one.
        self.sends = -1
        self._vault = Vault()
        self._lengths: dict[str | None, int] = {}
        self._request, self._curl = request, curl
        self._provider = provider_named(provider) if provider else _likely_provider(request)

    def compose(self) -> ComposeResult:
        request, chosen = self._request or Request(), self._provider
        headers = "\n".join(f"{name}: {value}" for name, value in request.headers)
        options = [(visible(each.title), each.name) for each in all_providers().values()]
        yield Bar(lambda width: bars.title("New request", "", width))
        with Vertical(id="where", classes="boxed"):
            provider = Select(
                options, value=chosen.name, allow_blank=False, compact=True, id="provider"
            )
            yield _field("Provider", provider, "Model", Input(compact=True, id="model"))
            yield _field(
                "Endpoint", Input(visible(self._vault.hide(request.url)), compact=True, id="url")
            )
            yield _field("Headers", _area("headers", self._vault.hide(headers), "name: value"))
        with TabbedContent(
            initial="as-curl" if self._curl else "as-body" if request.body else "as-form"
        ):
            with TabPane("Form", id="as-form"):
                yield _field("System", _area("system"))
                question = DEMO_QUESTION if chosen.name == "demo" else ""
                yield _field("Messages", _area("messages", question)).add_class("grows")
                yield _field(
                    "Tools", _area("tools", "", '[{"name": "...", "input_schema": {...}}]')
                )
                thinking = Select(
                    [(e, e) for e in EFFORTS], prompt="default", compact=True, id="thinking"
                )
                limit = Input(placeholder="default", type="integer", compact=True, id="limit")
                yield _field("Thinking", thinking, "Max tokens", limit)
            with TabPane("JSON body", id="as-body"):
                yield _area(
                    "body", jsontext.dumps(request.json(), indent=2) if request.body else ""
                )
            with TabPane("curl", id="as-curl"):
                yield _area("curl", self._vault.hide(self._curl), "Paste a curl command.")
        yield Static(id="problem", markup=False)
        yield Bar(self._keys)

    def on_mount(self) -> None:
        self._suggest()
        self._focus_editor()

    def on_select_changed(self) -> None:
        self._provider = provider_named(str(self.query_one("#provider", Select).value))
        self._suggest()

    def on_descendant_blur(self, event: events.DescendantBlur) -> None:
        self._hide_keys(event.widget)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        """A pasted key is hidden at once. One being typed is hidden when the field is left."""
        area, lengths = event.text_area, self._lengths
        if len(area.text) - lengths.get(area.id, 0) > 8:
            self._hide_keys(area)
        lengths[area.id] = len(area.text)

    def action_next_tab(self) -> None:
        tabs, order = self.query_one(TabbedContent), ["as-form", "as-body", "as-curl", "as-form"]
        body = self.query_one("#body", TextArea)
        if tabs.active == "as-form" and not body.text:
            try:
                body.text = visible_lines(jsontext.dumps(self._build().json(), indent=2))
            except InspectorError:
                body.text = ""
        self.set_focus(None)
        tabs.active = order[order.index(tabs.active) + 1]
        self.call_after_refresh(self._focus_editor)

    async def action_send(self) -> None:
        problem = self.query_one("#problem", Static)
        problem.update("")
        for name in _HOLD_KEYS:
            self._hide_keys(self.query_one(f"#{name}"))
        try:
            request = self._build()
            source = self.session.source
            # A recording has one origin, so scripted and real answers never share one.
            if source.numbers and request.url.startswith(DEMO_BASE) != (
                source.origin == "scripted"
            ):
                self.session = self.session.sibling()
            self.inspector.watch_capture(self.session)
            number = await self.session.send(request, self._provider.name)
        except InspectorError as error:
            problem.update(visible(f"✗ {error}"))
        else:
            self.sends = len(self.session.sent)
            self.inspector.open(self.session, number)

    def _build(self) -> Request:
        tab, provider = self.query_one(TabbedContent).active, self._provider
        if tab == "as-curl":
            return parse_curl(self._text("curl"), os.environ)
        url, model = self._text("url").strip(), self._text("model").strip()
        headers = building.parse_headers(self._text("headers").splitlines())
        if url and provider.name == "demo" and not url.startswith(DEMO_BASE):
            provider = provider_for(url)
        if tab == "as-body":
            return building.from_body(provider, self._text("body"), model, os.environ, url, headers)
        thinking, limit = self.query_one("#thinking", Select).selection, self._text("limit")
        prompt = Prompt(
            model or provider.model,
            _turns(self._text("messages")),
            self._text("system").strip(),
            building.parse_tools(self._text("tools")),
            str(thinking or ""),
            int(limit) if limit.isdecimal() else None,
        )
        return building.from_prompt(provider, prompt, os.environ, url, headers)

    def _text(self, id: str) -> str:
        field = self.query_one(f"#{id}")
        assert isinstance(field, Input | TextArea)
        text = field.value if isinstance(field, Input) else field.text
        return self._vault.reveal(text) if id in _HOLD_KEYS else text

    def _hide_keys(self, field: Widget) -> None:
        if field.id not in _HOLD_KEYS:
            return
        if isinstance(field, Input):
            field.value = self._vault.hide(field.value)
        elif isinstance(field, TextArea) and (hidden := self._vault.hide(field.text)) != field.text:
            field.text = hidden
            field.move_cursor(field.document.end)

    def _suggest(self) -> None:
        provider = self._provider
        try:
            usual = Redactor().url(provider.url(provider.model, os.environ))
        except InspectorError as error:
            usual = str(error)
        self.query_one("#url", Input).placeholder = visible(usual)
        self.query_one("#model", Input).placeholder = visible(provider.model)

    def _focus_editor(self) -> None:
        editors = {"as-form": "#messages", "as-body": "#body", "as-curl": "#curl"}
        self.query_one(editors[self.query_one(TabbedContent).active]).focus()

    def _keys(self, width: int) -> list[Row]:
        leave = ("back", "back") if len(self.app.screen_stack) > 1 else ("ctrl+q", "quit")
        hints = [("send", "send"), ("tab", "next field"), ("next-tab", "form, JSON or curl")]
        return bars.keys(self, [*hints, ("composer-help", "help"), leave], width)


def _likely_provider(request: Request | None) -> Provider:
    """The request's own; else the first that has a key or a base URL set; else the demo."""
    if request and not request.url.startswith(DEMO_BASE):
        return provider_for(request.url)
    for provider in () if request else all_providers().values():
        if any(
            map(
                os.environ.get, (*(key.variable for key in provider.keys), *provider.base_variables)
            )
        ):
            return provider
    return provider_named("demo")


def _turns(text: str) -> list[Turn]:
    first, *rest = _TURN.split(text)
    pairs = [("user", first), *zip(rest[::2], rest[1::2], strict=True)]
    turns = [Turn(role, words.strip()) for role, words in pairs if words.strip()]
    if not turns:
        raise InspectorError("type a message first")
    return turns


def _area(id: str, text: str = "", placeholder: str = "") -> TextArea:
    return TextArea(
        visible_lines(text),
        id=id,
        compact=True,
        placeholder=placeholder,
        highlight_cursor_line=False,
    )


def _field(
    label: str, widget: Widget, second_label: str = "", second: Widget | None = None
) -> Horizontal:
    more = [Label(second_label, classes="second"), second] if second else []
    return Horizontal(Label(label), widget, *more, classes="field")
