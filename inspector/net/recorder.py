"""Recording exchanges as they happen. A failure to record is reported, and harms nothing else."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import structs

from inspector import limits
from inspector.recording.records import (
    REPLAY_HEADER,
    End,
    Note,
    Record,
    Request,
    Response,
    Value,
    header,
)
from inspector.recording.redaction import Redactor
from inspector.recording.writer import Writer
from inspector.wire.encoding import EncodingError, Inflater, codings, inflate

_HEAD_START = 0.005


class Recorder:
    def __init__(self, writer: Writer, warn: Callable[[str], None]) -> None:
        self.writer = writer
        self._warn = warn
        self._failed = False

    def begin(self, request: Request | None) -> "Tap":
        return Tap(self, self.writer.next_number(), request)

    def write(self, number: int, record: Record) -> None:
        if self._failed:
            return
        try:
            self.writer.write(number, record)
        except OSError as error:
            # A later record that fitted would leave a hole that looks like the server's fault.
            self._failed = True
            self._warn(f"recording has stopped: {error.strerror}. The traffic itself goes on")


class Tap:
    """Stamps the records of one exchange at once, and masks and writes them a moment later.

    That moment lets the traffic go first: masking a large request takes longer than sending it.
    """

    def __init__(self, recorder: Recorder, number: int, request: Request | None) -> None:
        self.number = number
        self.redactor = Redactor()
        self._recorder = recorder
        self._waiting: list[Record] = []
        self._kind = "read"
        # Set for an error response, which is stored decoded so that an echoed key can be masked.
        self._error_inflater: Inflater | None = None
        self._undecided = b""
        self._ended = False
        if request:
            self.add("request", request)

    def add(self, kind: str, value: Value, time: float | None = None) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(_HEAD_START, self.flush)
        self._waiting.append(
            Record(self._recorder.writer.now() if time is None else time, kind, value)
        )

    def end(self, end: End) -> None:
        """Only the first end counts."""
        if not self._ended:
            self._ended = True
            self.add("end", end)
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for time, kind, value in waiting:
            for stored_kind, stored in self._stored(kind, value):
                self._recorder.write(self.number, Record(time, stored_kind, stored))

    def _stored(self, kind: str, value: Value) -> Iterator[tuple[str, Value]]:
        match value:
            case bytes() if self._error_inflater:
                yield from self._error_read(self._error_inflater, value)
            case bytes():
                yield self._kind, self.redactor.read(value) if self._kind == "read" else value
            case Request():
                yield kind, self.redactor.request(decoded_request(value))
            case Response():
                yield kind, self.redactor.response(value)
                encoding = header(value.headers, "content-encoding")
                self._kind = "encoded" if codings(encoding) else "read"
                self._error_inflater = None if value.succeeded else Inflater(encoding)
                if replayed := header(value.headers, REPLAY_HEADER):
                    yield "note", Note("replayed", f"inspector serve replayed {replayed}")
            case End():
                if self._undecided:
                    yield "read", self._undecided
                detail = value.detail and self.redactor.error_text(value.detail)
                yield kind, structs.replace(value, detail=detail)
            case _:
                yield kind, value

    def _error_read(self, inflater: Inflater, data: bytes) -> Iterator[tuple[str, Value]]:
        try:
            data = b"".join(inflater.feed(data))
        except (EncodingError, limits.LimitError):
            self._error_inflater = Inflater(None)
        text = self.redactor.error_body(self._undecided + data)
        decided = len(text) - self.redactor.undecided(text)
        self._undecided = text[decided:]
        if decided:
            yield "read", text[:decided]


def decoded_request(request: Request) -> Request:
    """A compressed request body is stored decoded, so that it can be masked and read."""
    encoding = header(request.headers, "content-encoding")
    if request.body and codings(encoding):
        with suppress(EncodingError, limits.LimitError):
            return structs.replace(request, body=inflate(request.body, encoding))
    return request
