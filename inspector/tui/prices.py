"""Costs for a widget. The price table takes a while to load, so a thread does that."""

import threading
from collections.abc import Callable

from textual.widget import Widget

from inspector.assembly import Usage
from inspector.stream.cost import estimated_cost, has_price

# After the first paint, which it would otherwise slow down.
_DELAY = 0.3
_loaded = threading.Event()


class Prices:
    def __init__(self, owner: Widget, redraw: Callable[[], None]) -> None:
        self._owner = owner
        self._redraw = redraw
        self._asked = False

    def cost(self, model: str | None, usage: Usage) -> float | None:
        """None until the table has loaded; the owner is then redrawn."""
        if _loaded.is_set():
            return estimated_cost(model, usage)
        if has_price(model, usage) and not self._asked:
            self._asked = True
            loader = threading.Thread(target=self._load, args=(model, usage), daemon=True)
            self._owner.set_timer(_DELAY, loader.start)
        return None

    def _load(self, model: str, usage: Usage) -> None:
        estimated_cost(model, usage)
        _loaded.set()
        self._owner.call_later(self._redraw)
