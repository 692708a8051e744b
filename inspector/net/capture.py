"""The handle on a capture process.

Reads are stamped in a process of their own, because a busy UI in the same one would delay the
stamps by tens of milliseconds. The job goes over a pipe, never in the arguments, as it may hold a
key. When that pipe closes, because we close it or die, the process records the end and exits.
"""

import os
import subprocess
import sys
from contextlib import suppress

import msgspec

from inspector.errors import InspectorError
from inspector.net.jobs import Job, Message, PipeJob

_GRACE_SECONDS = 3.0
# By default glibc gives a large request's buffers back, and faults them in again for the next.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": "4000000", "MALLOC_TRIM_THRESHOLD_": "16000000"}


class Capture:
    def __init__(self, job: Job) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "inspector.net.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=_KEEP_FREED_MEMORY | dict(os.environ),
            pass_fds=[job.descriptor] if isinstance(job, PipeJob) else [],
            # Ctrl-C is for us alone; we then stop the capture in good order.
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._control, self._reports = self._process.stdin, self._process.stdout
        self._job = memoryview(msgspec.json.encode(job) + b"\n")
        self._unread = b""
        self._ready = False

    def wait_until_ready(self) -> str:
        """Blocks. Returns the ready message's text, or raises InspectorError."""
        with suppress(BrokenPipeError, ValueError):
            while self._job:
                self._job = self._job[self._control.write(self._job) :]
        line = self._reports.readline()
        stopped = Message("error", "the capture process stopped before it began")
        message = msgspec.json.decode(line, type=Message) if line else stopped
        if message.kind == "error":
            self.stop()
            raise InspectorError(message.text)
        os.set_blocking(self._reports.fileno(), False)
        self._ready = True
        return message.text

    def messages(self) -> list[Message]:
        """What it has reported since it became ready. Does not block."""
        if not self._ready:
            return []
        *lines, self._unread = (self._unread + (self._reports.read() or b"")).split(b"\n")
        return [msgspec.json.decode(line, type=Message) for line in lines]

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def cancel(self) -> None:
        self._control.close()

    def stop(self) -> None:
        self.cancel()
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def __del__(self) -> None:
        self._control.close()
        self._reports.close()
