"""The HTTP client behind `send` and the proxy: raw reads, no redirects, faults in plain words."""

import asyncio
import os
import socket
import ssl
from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import lru_cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import anyio
import certifi
import httpcore2
import httpx2
from h2.exceptions import H2Error

from inspector.errors import InspectorError
from inspector.net.http import Settings
from inspector.net.recorder import Tap
from inspector.net.sockets import Sockets
from inspector.recording.records import End, Request, Response

_CONNECT_SECONDS = 30.0
_KEEP_ALIVE_SECONDS = 5.0
_KEPT_ALIVE = 20
_MARKS = {
    "connection.connect_tcp.complete": "connected",
    "connection.start_tls.complete": "tls",
    "proxy.start_tls.complete": "tls",
}
_FAULTS = (
    *(httpcore2.NetworkError, httpcore2.ProtocolError, httpcore2.ProxyError, H2Error),
    httpcore2.ConnectionNotAvailable,
    # What a request that cannot be written raises.
    *(httpx2.InvalidURL, ssl.SSLError, UnicodeError, TypeError),
)
_Connection = httpcore2.AsyncConnectionInterface


class UpstreamError(Exception):
    def __init__(self, end: End) -> None:
        super().__init__(end.detail)
        self.end = end


class Client:
    """On httpx2's bare connections, which keep no cookie and follow no redirect.

    Each open exchange has one to itself. httpcore2 cannot reset one HTTP/2 stream, so only closing
    the connection tells a server to stop generating for a client that has left.
    """

    def __init__(self, settings: Settings, url: str, *, direct: bool = False) -> None:
        """For requests to the host of `url`. `direct` ignores the environment's proxies."""
        try:
            pool = httpcore2.AsyncConnectionPool(
                ssl_context=_tls_context(settings),
                proxy=None if direct else _proxy_for(url),
                http2=settings.http2,
                network_backend=Sockets(),
                keepalive_expiry=_KEEP_ALIVE_SECONDS,
            )
        except OSError as error:
            raise InspectorError(f"cannot load the CA certificates: {error}") from None
        except (ValueError, ImportError, httpx2.InvalidURL):
            raise InspectorError("HTTPS_PROXY or its like is not an HTTP proxy's URL") from None
        self._new_connection = pool.create_connection
        self._idle: list[_Connection] = []
        self._timeouts = dict.fromkeys(("read", "write"), settings.timeout)
        self._timeouts["connect"] = min(settings.timeout, _CONNECT_SECONDS)

    async def warm_up(self) -> None:
        """Load what httpcore2's locks need now, so that it does not count as the server's time."""
        await anyio.sleep(0)

    @asynccontextmanager
    async def exchange(
        self, request: Request, tap: Tap
    ) -> AsyncIterator[tuple[Response, AsyncIterator[bytes]]]:
        """Send exactly this request. Yields the head and the reads, and records both.

        Entering and reading raise UpstreamError.
        """
        with _translated_errors(request, answered=False):
            connection, answer = await self._ask(request, tap)
        is_whole = False

        async def reads() -> AsyncIterator[bytes]:
            nonlocal is_whole
            with _translated_errors(request, answered=True):
                async for data in answer.aiter_stream():
                    tap.add("read", data)
                    yield data
            is_whole = True
            tap.end(End("closed"))

        try:
            headers = [(n.decode("latin-1"), v.decode(errors="replace")) for n, v in answer.headers]
            head = Response(answer.status, answer.extensions["http_version"].decode(), headers)
            tap.add("response", head)
            yield head, reads()
        finally:
            if is_whole and len(self._idle) < _KEPT_ALIVE:
                await answer.aclose()
                self._idle.append(connection)
            else:
                await connection.aclose()

    async def send(self, request: Request, tap: Tap) -> None:
        """Record one exchange to its end, however it ends."""
        try:
            async with self.exchange(request, tap) as (_, reads):
                async for _data in reads:
                    pass
        except UpstreamError as error:
            tap.end(error.end)
        except asyncio.CancelledError:
            tap.end(End("cancelled", "client"))
            raise

    async def _ask(self, request: Request, tap: Tap) -> tuple[_Connection, httpcore2.Response]:
        outgoing = _outgoing(request, tap)
        outgoing.extensions = {"timeout": self._timeouts}
        while self._idle:
            connection = self._idle.pop()
            if connection.is_available() and not connection.has_expired():
                # Raised only for a request that the server has not acted on.
                with suppress(httpcore2.ConnectionNotAvailable):
                    return connection, await _answer_or_close(connection, outgoing)
            await connection.aclose()

        async def trace(step: str, _: object) -> None:
            if mark := _MARKS.get(step):
                tap.add("mark", mark)

        outgoing.extensions["trace"] = trace
        connection = self._new_connection(outgoing.url.origin)
        return connection, await _answer_or_close(connection, outgoing)


class _MarkedBody:
    def __init__(self, body: bytes, tap: Tap) -> None:
        self._body, self._tap = body, tap

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self._body
        self._tap.add("mark", "sent")


def _outgoing(request: Request, tap: Tap) -> httpcore2.Request:
    url, own_headers = _address(request.url)
    given = [(n.encode(), v.encode(errors="surrogateescape")) for n, v in request.headers]
    if request.body or request.method == "POST":
        own_headers += ((b"Content-Length", b"%d" % len(request.body or b"")),)
    names = {name.lower() for name, _ in given}
    headers = [pair for pair in own_headers if pair[0].lower() not in names] + given
    body = _MarkedBody(request.body or b"", tap)
    return httpcore2.Request(request.method, url, headers=headers, content=body)


async def _answer_or_close(
    connection: _Connection, request: httpcore2.Request
) -> httpcore2.Response:
    try:
        return await connection.handle_async_request(request)
    except BaseException:
        await connection.aclose()
        raise


@lru_cache(maxsize=64)
def _address(text: str) -> tuple[httpcore2.URL, tuple[tuple[bytes, bytes], ...]]:
    """A URL as it goes on the wire, and the headers that it implies."""
    url = httpx2.URL(text)
    headers = [(b"Host", url.netloc)]
    if url.userinfo:
        headers.append(
            (b"Authorization", b"Basic " + b64encode(f"{url.username}:{url.password}".encode()))
        )
    return httpcore2.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    ), tuple(headers)


def _tls_context(settings: Settings) -> ssl.SSLContext:
    """httpx2's default loads its authorities in each handshake, and so inflates the times."""
    if settings.insecure:
        return httpx2.create_ssl_context(verify=False)
    file = settings.cacert or os.environ.get("SSL_CERT_FILE")
    if not file and (folder := os.environ.get("SSL_CERT_DIR")):
        return ssl.create_default_context(capath=folder)
    return ssl.create_default_context(cafile=file or certifi.where())


def _proxy_for(url: str) -> httpcore2.Proxy | None:
    parts, proxies = urlsplit(url), getproxies()
    chosen = proxies.get(parts.scheme) or proxies.get("all")
    if not chosen or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    proxy = httpx2.Proxy(chosen if "://" in chosen else f"http://{chosen}")
    if proxy.url.scheme not in ("http", "https"):
        raise ValueError(proxy.url.scheme)
    return httpcore2.Proxy(_address(str(proxy.url))[0], auth=proxy.raw_auth)


@contextmanager
def _translated_errors(request: Request, *, answered: bool) -> Iterator[None]:
    try:
        yield
    except httpcore2.TimeoutException as error:
        waited = (
            "to connect" if isinstance(error, httpcore2.ConnectTimeout) else "for the next byte"
        )
        detail = f"gave up waiting {waited}; --timeout sets how long"
        raise UpstreamError(End("timeout", "inspector", detail)) from None
    except _FAULTS as error:
        if answered:
            raise UpstreamError(End("cut", "server", str(error) or "connection reset")) from None
        raise UpstreamError(End("error", None, _explain(error, request))) from None


def _explain(error: BaseException, request: Request) -> str:
    host = urlsplit(request.url).netloc.rpartition("@")[2]
    cause: BaseException | None = error
    while cause:
        match cause:
            case ssl.SSLCertVerificationError():
                return (
                    f"the TLS certificate of {host} was not accepted ({cause.verify_message}); "
                    "pass its CA with --cacert, or --insecure to skip the check"
                )
            case ssl.SSLError():
                return f"TLS with {host} failed ({cause.reason}); if it is plain HTTP, use http://"
            case ConnectionRefusedError():
                return f"the connection to {host} was refused; check that a server listens there"
            case socket.gaierror():
                return f"the name {host} was not found; check the URL and the network"
            case H2Error():
                return f"HTTP/2 with {host} failed ({type(cause).__name__}); try without --http2"
            case _:
                cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpcore2.ProxyError):
        return f"the proxy in HTTPS_PROXY would not connect to {host}: {error}"
    if isinstance(error, httpcore2.LocalProtocolError):
        # Its text quotes the header, which may be the key.
        return "a header holds characters that HTTP does not allow; check the key for line breaks"
    return f"{host} gave no answer: {error or type(error).__name__}"
