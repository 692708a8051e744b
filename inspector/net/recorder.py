"""Recording exchanges as they happen. A failure to record is reported, and harms nothing else."""

from collections.abc import Callable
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
    """Stamps, masks and writes the records of one exchange."""

    def __init__(self, recorder: Recorder, number: int, request: Request | None) -> None:
        self.number = number
        self.redactor = Redactor()
        self._recorder = recorder
        self._kind = "read"
        # Set for an error response, which is stored decoded so that an echoed key can be masked.
        self._error_inflater: Inflater | None = None
        self._undecided = b""
        self._ended = False
        if request:
            self.write("request", self.redactor.request(decoded_request(request)))

    def now(self) -> float:
        return self._recorder.writer.now()

    def write(self, kind: str, value: Value, time: float | None = None) -> None:
        self._recorder.write(self.number, Record(self.now() if time is None else time, kind, value))

    def response(self, response: Response, time: float | None = None) -> None:
        self.write("response", self.redactor.response(response), time)
        encoding = header(response.headers, "content-encoding")
        self._kind = "encoded" if codings(encoding) else "read"
        if not response.succeeded:
            self._error_inflater = Inflater(encoding)
        if replayed := header(response.headers, REPLAY_HEADER):
            self.write("note", Note("replayed", f"inspector serve replayed {replayed}"), time)

    def read(self, data: bytes, time: float | None = None) -> None:
        if self._error_inflater is None:
            self.write(self._kind, self.redactor.read(data) if self._kind == "read" else data, time)
            return
        try:
            data = b"".join(self._error_inflater.feed(data))
        except (EncodingError, limits.LimitError):
            self._error_inflater = Inflater(None)
        text = self.redactor.error_body(self._undecided + data)
        decided = len(text) - self.redactor.undecided(text)
        self._undecided = text[decided:]
        if decided:
            self.write("read", text[:decided], time)

    def end(self, end: End) -> None:
        """Only the first end counts."""
        if self._ended:
            return
        self._ended = True
        if self._undecided:
            self.write("read", self._undecided)
        self.write(
            "end", structs.replace(end, detail=end.detail and self.redactor.error_text(end.detail))
        )


def decoded_request(request: Request) -> Request:
    """A compressed request body is stored decoded, so that it can be masked and read."""
    encoding = header(request.headers, "content-encoding")
    if request.body and codings(encoding):
        with suppress(EncodingError, limits.LimitError):
            return structs.replace(request, body=inflate(request.body, encoding))
    return request
