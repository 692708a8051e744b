"""httpcore2's sockets on asyncio's streams.

Its default, anyio, yields to the loop and enters a cancel scope at each read and write, which
delays every event that the proxy passes on.
"""

import asyncio
import socket
import ssl
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import SupportsIndex, cast

import aiohappyeyeballs
import httpcore2

# How long one address of a host has before the next is tried beside it (RFC 8305).
_HEAD_START_SECONDS = 0.25
_PACKET_BYTES = 1400
_MOST_UNREAD_BYTES = 256 * 1024


class Sockets(httpcore2.AsyncNetworkBackend):
    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore2.SOCKET_OPTION] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        loop, reader = asyncio.get_running_loop(), _Reader()
        with _raising(httpcore2.ConnectTimeout, httpcore2.ConnectError):
            async with asyncio.timeout(timeout):
                connected = await aiohappyeyeballs.start_connection(
                    await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM),
                    happy_eyeballs_delay=_HEAD_START_SECONDS,
                )
                transport, protocol = await loop.create_connection(
                    lambda: asyncio.StreamReaderProtocol(reader), sock=connected
                )
        return _Socket(reader, asyncio.StreamWriter(transport, protocol, reader, loop))


class _Reader(asyncio.StreamReader):
    """Loses none of the bytes that came before a cut, where asyncio's own would.

    It holds a reset back until they are read. And for a slow consumer it pauses the TCP
    connection, since a paused TLS layer drops what it holds when the connection ends.
    """

    def __init__(self) -> None:
        super().__init__(limit=sys.maxsize)
        self.ended = False
        self.unread = 0
        self._fault: BaseException | None = None
        self._deadline: float | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._is_holding_back = False

    def set_transport(self, transport: asyncio.BaseTransport) -> None:
        super().set_transport(transport)
        self._tcp = cast(asyncio.Transport, transport)

    async def read_within(self, seconds: float | None, max_bytes: int) -> bytes:
        """Raises TimeoutError. One timer serves many reads, since setting one delays each."""
        if seconds is not None:
            loop = asyncio.get_running_loop()
            self._deadline = loop.time() + seconds
            self._alarm = self._alarm or loop.call_at(self._deadline, self._ring)
        try:
            data = await self.read(max_bytes)
        finally:
            self._deadline = None
        if not data and self._fault:
            raise self._fault
        self.unread -= len(data)
        if self._is_holding_back and not (self.unread or self._tcp.is_closing()):
            self._is_holding_back = False
            self._tcp.resume_reading()
        return data

    def feed_data(self, data: Iterable[SupportsIndex]) -> None:
        super().feed_data(data := bytes(data))
        self.unread += len(data)
        if self.unread > _MOST_UNREAD_BYTES and not (
            self._is_holding_back or self._tcp.is_closing()
        ):
            self._is_holding_back = True
            self._tcp.pause_reading()

    def feed_eof(self) -> None:
        self.ended = True
        if self._alarm:
            self._alarm.cancel()
        super().feed_eof()

    def set_exception(self, exc: BaseException) -> None:
        self._fault = exc
        self.feed_eof()

    def _ring(self) -> None:
        loop, self._alarm = asyncio.get_running_loop(), None
        if self._deadline is not None and self._deadline > loop.time():
            self._alarm = loop.call_at(self._deadline, self._ring)
        elif self._deadline is not None:
            super().set_exception(TimeoutError())


class _Socket(httpcore2.AsyncNetworkStream):
    def __init__(self, reader: _Reader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._unsent = b""

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._unsent:
            # A server that has stopped listening may still have said why.
            with suppress(httpcore2.WriteError):
                await self._flush(timeout)
        with _raising(httpcore2.ReadTimeout, httpcore2.ReadError):
            return await self._reader.read_within(timeout, max_bytes)

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """A small piece waits for the next, or for a read, so that head and body go as one."""
        self._unsent += buffer
        if len(self._unsent) >= _PACKET_BYTES:
            await self._flush(timeout)

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        with _raising(httpcore2.ConnectTimeout, httpcore2.ConnectError):
            async with asyncio.timeout(timeout):
                await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        return self

    async def aclose(self) -> None:
        self._writer.transport.abort()

    def get_extra_info(self, info: str) -> object:
        # httpcore2 asks this of an idle connection, to learn whether the server has left.
        # Bytes that nobody asked for would pass for the next answer.
        if info == "is_readable":
            return self._reader.ended or self._reader.unread > 0
        return self._writer.get_extra_info(info)

    async def _flush(self, timeout: float | None) -> None:
        data, self._unsent = self._unsent, b""
        if self._writer.is_closing():
            raise httpcore2.WriteError("connection closed")
        self._writer.write(data)
        if self._writer.transport.get_write_buffer_size():
            with _raising(httpcore2.WriteTimeout, httpcore2.WriteError):
                async with asyncio.timeout(timeout):
                    await self._writer.drain()


@contextmanager
def _raising(late: type[Exception], failed: type[Exception]) -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise late from error
    except OSError as error:
        raise failed(error.strerror or str(error)) from error
