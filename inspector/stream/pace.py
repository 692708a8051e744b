"""Silences: a stall, told apart from a pause that the content explains."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from inspector.assembly import Block
from inspector.rules import Finding, Rule, transport
from inspector.stream import buffering
from inspector.text import duration, plural

if TYPE_CHECKING:
    from inspector.stream.stream import Stream

_SILENCE = 2.5
# A slow model is not stalling, so a silence must also stand out from the gaps before it.
_TIMES_THE_USUAL_GAP = 5
# No content explains a silence as long as this.
_LONGEST_PAUSE = 120.0
_FEWEST_PINGS = 3
_LOOK_BACK = 50


class Pace:
    """Looks at no read or ping twice, so that following a live stream stays cheap."""

    def __init__(self) -> None:
        self._reads = 0
        self._pings = 0
        self._buffering_judged_at = 0

    def update(self, stream: "Stream") -> None:
        reads = len(stream.events.body.read_times)
        if not reads or not len(stream.events):
            return
        judged = self._buffering_judged_at
        if stream.closed or (reads >= 2 * judged and judged < buffering.MOST_READS):
            self._buffering_judged_at = reads
            buffering.judge(stream)
        self._silences(stream)
        self._ping_runs(stream)

    def _silences(self, stream: "Stream") -> None:
        events, body = stream.events, stream.events.body
        for read in _before_silences(body.read_times, self._reads):
            before = events.arrived_by(body.read_ends[read])
            if before == len(events) and not stream.closed:
                self._reads = read
                return
            silence = body.read_times[read + 1] - body.read_times[read]
            recent = body.read_times[max(0, read - 20) : read + 21]
            usual = sorted(b - a for a, b in pairwise(recent))[(len(recent) - 2) // 2]
            if before < len(events) and (len(recent) < 4 or silence > _TIMES_THE_USUAL_GAP * usual):
                _silence(stream, before, silence)
        self._reads = len(body.read_times) - 1

    def _ping_runs(self, stream: "Stream") -> None:
        pings, last_event = stream.assembly.pings, len(stream.events)
        while self._pings < len(pings):
            first = last = self._pings
            while last + 1 < len(pings) and pings[last + 1] == pings[last] + 1:
                last += 1
            reported = last - first + 1 >= _FEWEST_PINGS and _pings(
                stream, pings[first], pings[last]
            )
            if pings[last] == last_event and not (stream.closed or reported):
                return
            self._pings = last + 1


def _before_silences(times: Sequence[float], read: int) -> Iterator[int]:
    """The reads from this one on that a silence follows. None fits inside a shorter stretch."""
    while (read := bisect_left(times, times[read] + _SILENCE, read + 1)) < len(times):
        if times[read] - times[read - 1] >= _SILENCE:
            yield read - 1


def _silence(stream: "Stream", before: int, length: float) -> None:
    if transport.BUFFERED_IN_BLOCKS in stream.own_findings:
        return
    cause = _cause(stream, before, before + 1)
    if cause is None or length >= _LONGEST_PAUSE:
        place = "in the middle of text" if cause is None else "at all"
        _add(stream, transport.STALL, f"nothing arrived {place} for {duration(length)}", before + 1)
    elif cause:
        _add(stream, transport.LONG_PAUSE, f"a pause of {duration(length)} {cause}", before + 1)


def _pings(stream: "Stream", first: int, last: int) -> bool:
    start, end = stream.events.stamp_of(max(1, first - 1)), stream.events.stamp_of(last)
    if start is None or end is None:
        return False
    in_text = _cause(stream, first - 1, last + 1) is None
    if end - start < (_SILENCE if in_text else _LONGEST_PAUSE):
        return False
    message = f"{plural(last - first + 1, 'ping')} and no content for {duration(end - start)}"
    _add(stream, transport.PINGS_WITHOUT_PROGRESS, message, first)
    return True


def _cause(stream: "Stream", before: int, after: int) -> str | None:
    """What explains a wait between two events. Empty if it needs no word; None if nothing does."""
    last = len(stream.events)
    earlier = _first_block(stream, range(before, max(0, before - _LOOK_BACK), -1))
    later = _first_block(stream, range(after, min(last, after + _LOOK_BACK) + 1))
    if earlier is None:
        return ""
    for block in (later, earlier):
        if block and block.kind == "thinking":
            return "while the model thinks"
        if block and block.kind == "tool":
            return "while a tool's input is produced"
        if block and block.kind in ("server-tool", "other"):
            return "while the server works"
    flowing = earlier.text.count_at(before) > 0 and earlier.state_at(before) == "open"
    return None if flowing else ""


def _first_block(stream: "Stream", events: range) -> Block | None:
    return next(filter(None, map(stream.block_of, events)), None)


def _add(stream: "Stream", rule: Rule, message: str, event: int) -> None:
    stream.own_findings.add(Finding(rule, message, event))
