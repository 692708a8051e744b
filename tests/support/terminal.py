"""A program in a real pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time


class Terminal:
    def __init__(self, command, env=None, size=(120, 40), stdin=None):
        self._master, slave = pty.openpty()
        self.resize(*size)
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave if stdin is None else stdin,
            stdout=slave,
            stderr=slave,
            env=env,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        """What closing the terminal's window does."""
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def resize(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def type(self, keys):
        os.write(self._master, keys.encode())

    def read(self, timeout):
        if not select.select([self._master], [], [], timeout)[0]:
            return b""
        try:
            return os.read(self._master, 1 << 16)
        except OSError:
            return b""

    def wait_for(self, text, timeout=60):
        """The moment at which the text was written."""
        wanted, seen, deadline = text.encode(), b"", time.perf_counter() + timeout
        while wanted not in seen:
            assert time.perf_counter() < deadline, f"no {text!r} in {seen[-600:]!r}"
            seen = seen[-2000:] + self.read(0.05)
        return time.perf_counter()

    def settle(self, quiet=0.05, most=5):
        deadline = time.perf_counter() + most
        while self.read(quiet) and time.perf_counter() < deadline:
            pass

    def time_of(self, keys, text):
        start = time.perf_counter()
        self.type(keys)
        return self.wait_for(text) - start
