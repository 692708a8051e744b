"""Pane 4: timing, tokens and cost as of the cursor. What was not measured reads as unknown."""

from bisect import bisect_right
from collections.abc import Sequence

from inspector.assembly import Block, Usage
from inspector.stream.cost import dollars
from inspector.stream.stream import Stream
from inspector.stream.timing import Timing, gaps_of, percentile, timing_of, tokens_a_second
from inspector.text import duration, number
from inspector.tui.palette import block_style
from inspector.tui.panes.pane import Pane
from inspector.tui.panes.prose import paragraph
from inspector.tui.prices import Prices
from inspector.tui.rows import Row, Span, fit, row, width_of
from inspector.tui.view import View

_LEVELS = "▁▂▃▄▅▆▇█"
_UNTIMED = "TTFT and other timing unknown: this source has no arrival times."
_MOST_BARS = 6
_ROOM_FOR_SPACE = 14

Fact = tuple[str, str]


class UsagePane(Pane):
    TITLE = "4 Usage and timing"

    def __init__(self, view: View, id: str | None = None) -> None:
        super().__init__(view, id)
        self._prices = Prices(self, self.redraw)

    def sections(self) -> int:
        return 1

    def rows(self, section: int, page: int) -> list[Row]:
        stream, cursor, width = self.view.stream, self.view.cursor, self.columns - 1
        timing, usage = timing_of(stream, cursor), stream.assembly.usage.at(cursor)
        is_timed = bool(stream.events.body.read_times)
        is_early = cursor < self.view.count or not stream.closed
        # Up to the last event, a moment that was measured may simply not have come yet.
        pending = "–" if stream.moments and stream.began is not None and is_early else "unknown"

        def moment(name: str, time: float | None, absent: str = pending) -> Fact:
            return name, absent if time is None else duration(time)

        first = [moment("TTFT", timing.first_token), moment("first text", timing.first_text)]
        space = [Row()] * (self.lines >= _ROOM_FOR_SPACE)
        rate = tokens_a_second(stream, cursor)
        found = _flowed(self._token_facts(usage), width)
        if is_timed or stream.moments:
            found = _flowed([*first, moment("total", timing.total)], width) + found
        if is_timed and cursor:
            found += [*space, *_waterfall(stream, cursor, timing, width), *space]
            found += _gaps(gaps_of(stream, cursor), width)
        # These come before any event, so only a live stream can still be waiting for them.
        early = "unknown" if stream.closed or self.view.count else pending
        facts = [("connect", duration(timing.connect)), moment("headers", timing.headers, early)]
        facts.append(moment("first byte", timing.first_byte, early))
        facts.append(("tokens/s", "unknown" if rate is None else f"{rate:,.0f}"))
        if is_timed or stream.moments:
            found += space + _flowed(facts, width)
        else:
            found += [Row(), *paragraph(_UNTIMED, width, "muted", " ")]
        for name, value in stream.response.headers[:200] if stream.response else ():
            if "ratelimit" in name.lower() or name.lower() == "retry-after":
                found += _flowed(
                    [(name.lower().removeprefix("x-").rpartition("ratelimit-")[2], value[:60])],
                    width,
                )
        return found

    def _token_facts(self, usage: Usage) -> list[Fact]:
        stream, cursor = self.view.stream, self.view.cursor
        facts = [("in", number(usage.input)), ("out", number(usage.output))]
        parts = {"cache read": usage.cache_read, "cache write": usage.cache_write}
        facts += [(k, number(n)) for k, n in (parts | {"reasoning": usage.reasoning}).items() if n]
        stops = stream.assembly.stops
        if known := bisect_right(stops, cursor, key=lambda stop: stop.event):
            facts.append(("stop", stops[known - 1].reason))
        cost = self._prices.cost(stream.assembly.model_at(cursor) or stream.requested_model, usage)
        return [*facts, ("cost", "≈" * (cost is not None) + dollars(cost))]


def _flowed(facts: list[Fact], width: int) -> list[Row]:
    lines: list[list[Span]] = [[]]
    for name, value in facts:
        spans = [(f" {name} ", "muted"), (value, "muted" if value in ("unknown", "–") else "bold")]
        if lines[-1] and width_of(lines[-1] + spans) + 1 > width:
            lines.append([])
        lines[-1] += [(" ", "")] * bool(lines[-1]) + spans
    return [row(*line) for line in lines]


def _columns(width: int) -> tuple[int, int]:
    """The widths of a chart's labels and of its bars."""
    labels = min(max(11, width // 4), 28)
    return labels, max(1, width - labels - 2)


def _waterfall(stream: Stream, cursor: int, timing: Timing, width: int) -> list[Row]:
    blocks = stream.assembly.blocks
    begun = stream.assembly.blocks_begun(cursor)
    now, whole = stream.time_of(cursor) or 0, stream.time_of(len(stream.events))
    label_width, room = _columns(width)
    if not whole or whole <= 0 or room < 4:
        return []

    def bar(label: str, start: float, end: float, fill: Span, target: int) -> Row:
        left = min(room - 1, max(0, round(start / whole * room)))
        length = max(1, min(room, round(end / whole * room)) - left)
        rest = ("·" * (room - left - length), "faint")
        spans = [("·" * left, "faint"), (fill[0] * length, fill[1]), rest]
        return row((f" {fit(label, label_width)} ", fill[1]), *spans, target=target)

    def block_bar(block: Block) -> Row:
        last = min(cursor, block.last_event if block.closed else cursor)
        start, end = stream.time_of(block.opened) or 0, stream.time_of(last) or 0
        label = f"{block.number} {block.name or block.type}"
        return bar(label, start, end, ("━", block_style(block)), block.opened)

    waited = now if timing.first_token is None else timing.first_token
    wait = [bar("wait", 0, waited, ("░", "muted"), 1)] if stream.began is not None else []
    return wait + [block_bar(block) for block in blocks[max(0, begun - _MOST_BARS) : begun]]


def _gaps(gaps: Sequence[float], width: int) -> list[Row]:
    if not gaps:
        return []
    ordered, (label_width, room) = sorted(gaps), _columns(width)
    each = -(-len(gaps) // room)
    # Each column shows the longest of its gaps, so that no stall hides in an average.
    peaks = (max(gaps[at : at + each]) for at in range(0, len(gaps), each))
    line = "".join(_LEVELS[max(0, int(peak / (ordered[-1] or 1) * 7.99)) % 8] for peak in peaks)
    figures = [("median", 0.5), ("p95", 0.95), ("max", 1.0)]
    facts = [(name, duration(percentile(ordered, share))) for name, share in figures]
    return [
        row((f" {'gaps':<{label_width}} ", "muted"), (line, "primary")),
        *_flowed(facts, width),
    ]
