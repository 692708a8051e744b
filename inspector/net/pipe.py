"""Recording standard input. A body is stamped as it comes; anything else is imported at its end."""

import asyncio
import os
import re
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from inspector import limits
from inspector.errors import InspectorError
from inspector.importers import heads, open_bytes
from inspector.net.recorder import Recorder
from inspector.recording.records import End, Response
from inspector.recording.source import SLICE_BYTES
from inspector.recording.writer import Writer, save_recording
from inspector.wire.aws import looks_like_aws
from inspector.wire.sse import looks_like_sse

_HEAD = re.compile(rb"(HTTP/[\d.]+ \d{3}.*?)\r?\n\r?\n", re.DOTALL)
_ENOUGH_TO_TELL = len(b"event:")

_Stamped = tuple[float, bytes]


async def record_pipe(
    descriptor: int, path: Path, warn: Callable[[str], None], ready: Callable[[], None]
) -> None:
    reads = _reads(descriptor)
    response, first, is_body = None, list[_Stamped](), False
    async for stamp, data in reads:
        first.append((stamp, data))
        start = b"".join(data for _, data in first)
        # `curl -i` prints the head, after any interim ones.
        while head := _HEAD.match(start):
            response, start = heads.parse_response(head[1].splitlines()), start[head.end() :]
            first = [(stamp, start)]
        if (len(start) >= _ENOUGH_TO_TELL and not start.startswith(b"HTTP/")) or len(
            start
        ) > SLICE_BYTES:
            is_body = looks_like_aws(start) or looks_like_sse(start.lstrip()) or start[:2] == b"[{"
            break
    if response or is_body:
        recorder = Recorder(Writer.create(path), warn)
        await _record(recorder, response, first, reads, ready)
    else:
        pieces = [data for _, data in first]
        size = 0
        async for _, data in reads:
            pieces.append(data)
            if (size := size + len(data)) > limits.IMPORT_BYTES:
                raise InspectorError(str(limits.too_large("the input", limits.IMPORT_BYTES)))
        save_recording(open_bytes(pieces), path)
        ready()


async def _record(
    recorder: Recorder,
    response: Response | None,
    first: list[_Stamped],
    rest: AsyncIterator[_Stamped],
    ready: Callable[[], None],
) -> None:
    tap, zero = recorder.begin(None), first[0][0]
    tap.add("clock", "pipe", 0.0)
    if response:
        # curl has undone the encoding if it asked for one.
        headers = [pair for pair in response.headers if pair[0].lower() != "content-encoding"]
        tap.add("response", Response(response.status, response.http, headers), 0.0)
    for stamp, data in first:
        tap.add("read", data, stamp - zero)
    tap.flush()
    ready()
    try:
        async for stamp, data in rest:
            tap.add("read", data, stamp - zero)
        tap.end(End("closed"))
    finally:
        tap.end(End("cancelled", "client"))


async def _reads(descriptor: int) -> AsyncIterator[_Stamped]:
    """A thread reads, since an event loop cannot watch every kind of standard input."""
    loop = asyncio.get_running_loop()
    queue: asyncio.Queue[_Stamped] = asyncio.Queue()
    room = threading.Semaphore(64)

    def read() -> None:
        data = b"more"
        while data and room.acquire():
            data = b""
            with suppress(OSError):
                data = os.read(descriptor, SLICE_BYTES)
            loop.call_soon_threadsafe(queue.put_nowait, (perf_counter(), data))

    threading.Thread(target=read, daemon=True).start()
    while (stamped := await queue.get())[1]:
        room.release()
        yield stamped
