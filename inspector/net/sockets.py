"""httpcore's sockets on asyncio's streams.

Its default, anyio, yields to the loop and enters a cancel scope at each read and write, which
delays every event that the proxy passes on.
"""

import asyncio
import socket
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import aiohappyeyeballs
import httpcore

# How long one address of a host has before the next is tried beside it (RFC 8305).
_HEAD_START_SECONDS = 0.25


class Sockets(httpcore.AsyncNetworkBackend):
    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        loop, reader = asyncio.get_running_loop(), _Reader()
        with _raising(httpcore.ConnectTimeout, httpcore.ConnectError):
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
    """Holds a reset back until the bytes before it are read. asyncio's own would drop them."""

    ended = False
    fault: BaseException | None = None

    def feed_eof(self) -> None:
        self.ended = True
        super().feed_eof()

    def set_exception(self, exc: BaseException) -> None:
        self.fault = exc
        self.feed_eof()


class _Socket(httpcore.AsyncNetworkStream):
    def __init__(self, reader: _Reader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        with _raising(httpcore.ReadTimeout, httpcore.ReadError):
            async with asyncio.timeout(timeout):
                data = await self._reader.read(max_bytes)
            if not data and self._reader.fault:
                raise self._reader.fault
        return data

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if self._writer.is_closing():
            raise httpcore.WriteError("connection closed")
        self._writer.write(buffer)
        if self._writer.transport.get_write_buffer_size():
            with _raising(httpcore.WriteTimeout, httpcore.WriteError):
                async with asyncio.timeout(timeout):
                    await self._writer.drain()

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.AsyncNetworkStream:
        with _raising(httpcore.ConnectTimeout, httpcore.ConnectError):
            async with asyncio.timeout(timeout):
                await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        return self

    async def aclose(self) -> None:
        self._writer.transport.abort()

    def get_extra_info(self, info: str) -> object:
        # httpcore asks this of an idle connection, to learn whether the server has left.
        if info == "is_readable":
            return self._reader.ended
        return self._writer.get_extra_info(info)


@contextmanager
def _raising(late: type[Exception], failed: type[Exception]) -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise late from error
    except OSError as error:
        raise failed(error.strerror or str(error)) from error
