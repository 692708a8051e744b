"""A body as events: framing, detecting the dialect, and a compact index of where each lies."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from inspector import dialects, limits
from inspector.dialects import Dialect
from inspector.stream.body import Body
from inspector.stream.decoder import Decoder
from inspector.stream.salvage import DONE
from inspector.wire import jsontext
from inspector.wire.frames import Framer, Frames
from inspector.wire.jsontext import Json
from inspector.wire.sniff import framer_for
from inspector.wire.sse import SseFramer

# Pings and a gateway's own events may come first, so detection looks at this many.
_DECIDING_EVENTS = 64
_BATCH_BYTES = 64 * 1024
# A framer knows only the last of these, so events that have them are framed one by one.
_OWN_FIELDS = re.compile(rb"[\r\n](?:\xef\xbb\xbf)?(?:id|retry)")


class Event(Struct, frozen=True):
    """One event, decoded again from its bytes."""

    name: str
    raw: bytes
    data: bytes
    # The data as JSON, out of its envelope if it had one; None if it is not JSON.
    payload: Json
    id: str | None = None
    retry: int | None = None


class Events:
    def __init__(self, dialect: Dialect | None = None) -> None:
        self.body = Body()
        self.framer: Framer | None = None
        self.decoder = Decoder(dialect or dialects.GENERIC)
        self.offsets = array("I")
        self.ends = array("I")
        self.lines = array("I")
        # The last event lacked its terminator; and, if so, whether its data broke off too.
        self.unterminated = self.torn = False
        self._unframed = b""
        # The batches so far, while the dialect may still change and they be folded again.
        self._undecided: list[Frames] | None = None if dialect else []

    def __len__(self) -> int:
        return len(self.decoder.kinds)

    @property
    def broke_off_in(self) -> str | None:
        """What the body ended in the middle of. A missing terminator alone is not that."""
        whole = self.unterminated and not self.torn
        return None if whole or self.framer is None else self.framer.broke_off_in

    def expect(self, dialect: Dialect | None) -> None:
        """Use this dialect unless the events say otherwise."""
        if dialect and self._undecided == []:
            self.decoder = Decoder(dialect)

    def feed(self, data: bytes) -> None:
        """Raises LimitError, with what came before the fault taken."""
        if self.body.size + len(data) > limits.BODY_BYTES:
            raise limits.too_large("the body", limits.BODY_BYTES)
        if len(self) > limits.EVENTS:
            raise limits.LimitError(f"there are more events than the limit of {limits.EVENTS:,}")
        self.body.append(data)
        if self.framer is None:
            data = self._unframed = self._unframed + data
            self.framer = framer_for(data)
        if self.framer:
            self._unframed = b""
            frames = Frames()
            try:
                self.framer.feed(data, frames)
            finally:
                self._take(frames)

    def finish(self) -> None:
        frames = Frames()
        if self.framer is None:
            self.framer = SseFramer()
            self.framer.feed(self._unframed, frames)
        self.framer.finish(frames)
        self.unterminated = bool(frames.data)
        if self.unterminated:
            self._detect(frames)
            data = frames.data[0]
            is_json = jsontext.decode_or_none(data) is not None or data.strip() == DONE.encode()
            self.torn = self.decoder.dialect.is_json and not is_json and data.count(b"\n") == 0
        if self.torn:
            self._index(frames)
            self.decoder.take_torn()
        else:
            self._take(frames)

    def __getitem__(self, number: int) -> Event:
        raw = self.body.slice(self.offsets[number - 1], self.ends[number - 1])
        framer, frames = _framed_again(raw)
        name, data = (frames.names[0], frames.data[0]) if frames.data else ("", b"")
        if isinstance(framer, SseFramer):
            id = framer.last_id.decode(errors="replace") or None
            return Event(name, raw, data, self._payload(data), id, framer.retry)
        data = data if framer else raw
        return Event(name, raw, data, self._payload(data))

    def __iter__(self) -> Iterator[Event]:
        """In order. Framing many at once is several times as fast as one by one."""
        first = 0
        while first < len(self):
            start = self.offsets[first]
            stop = max(first + 1, bisect_right(self.ends, start + _BATCH_BYTES, hi=len(self)))
            raw = self.body.slice(start, self.ends[stop - 1])
            frames = _framed_again(raw)[1]
            if len(frames.data) != stop - first or _OWN_FIELDS.search(b"\n" + raw):
                yield from map(self.__getitem__, range(first + 1, stop + 1))
            else:
                bounds = zip(self.offsets[first:stop], self.ends[first:stop], strict=True)
                for name, data, (at, end) in zip(frames.names, frames.data, bounds, strict=True):
                    yield Event(name, raw[at - start : end - start], data, self._payload(data))
            first = stop

    def containing(self, offset: int) -> int:
        """The last event that begins at or before an offset, or 0."""
        return bisect_right(self.offsets, offset, hi=len(self))

    def arrived_by(self, offset: int) -> int:
        """How many events were whole once this much of the body had come."""
        closing = self.framer.closing_byte if self.framer else 0
        if self.unterminated and offset >= self.body.size:
            return len(self)
        return bisect_right(self.ends, offset - 1 - closing, hi=len(self))

    def count_at(self, stamp: float) -> int:
        """How many events were whole at a time on the recording's clock."""
        return self.arrived_by(self.body.offset_at(stamp))

    def stamp_of(self, number: int) -> float | None:
        """When an event arrived, on the recording's clock."""
        closing = self.framer.closing_byte if self.framer else 0
        return self.body.time_of(self.ends[number - 1] + closing)

    def _payload(self, data: bytes) -> Json:
        return self.decoder.dialect.unwrap(jsontext.decode_or_none(data))

    def _take(self, frames: Frames) -> None:
        if frames.data or frames.flaws:
            self._detect(frames)
            self._index(frames)
            if self._undecided is not None:
                self._undecided.append(frames)
            self.decoder.take(frames)

    def _index(self, frames: Frames) -> None:
        self.offsets.fromlist(frames.offsets)
        self.ends.fromlist(frames.ends)
        self.lines.fromlist(frames.lines)

    def _detect(self, frames: Frames) -> None:
        if self._undecided is None:
            return
        allowed = _DECIDING_EVENTS - len(self)
        found = map(dialects.for_data, frames.names[:allowed], frames.data[:allowed])
        dialect = next(filter(None, found), None)
        if frames.data and not len(self) and self.decoder.dialect is dialects.GENERIC:
            self.expect(dialects.for_error(frames.names[0], frames.data[0]))
        if dialect and dialect is not self.decoder.dialect:
            self.decoder = Decoder(dialect)
            for earlier in self._undecided:
                self.decoder.take(earlier)
        if dialect or len(frames.data) >= allowed or len(self._undecided) > 10 * _DECIDING_EVENTS:
            self._undecided = None


def _framed_again(raw: bytes) -> tuple[Framer | None, Frames]:
    """Whole events from the middle of a body. The members of a JSON array have no framing."""
    framer, frames = framer_for(raw) if raw[:1] != b"{" else None, Frames()
    if framer:
        framer.feed(raw, frames)
    if isinstance(framer, SseFramer):
        framer.feed(b"\n\n", frames)
    return framer, frames
