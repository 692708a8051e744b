"""The HTTP client behind `send` and the proxy: raw reads, no redirects, faults in plain words."""

import asyncio
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import anyio
import httpx

from inspector.errors import InspectorError
from inspector.net.http import Settings
from inspector.net.recorder import Tap
from inspector.recording.records import End, Headers, Request, Response

_CONNECT_SECONDS = 30.0
_MARKS = {
    "connect_tcp.complete": "connected",
    "start_tls.complete": "tls",
    "send_request_body.complete": "sent",
}


class UpstreamError(Exception):
    def __init__(self, end: End) -> None:
        super().__init__(end.detail)
        self.end = end


class Client:
    """On httpx's transport alone, which adds no header, keeps no cookie and follows no redirect."""

    def __init__(self, settings: Settings, url: str, *, direct: bool = False) -> None:
        """For requests to the host of `url`. `direct` ignores the environment's proxies."""
        verify: ssl.SSLContext | bool = not settings.insecure
        try:
            if settings.cacert and verify:
                verify = ssl.create_default_context(cafile=settings.cacert)
            self._transport = httpx.AsyncHTTPTransport(
                verify=verify,
                http2=settings.http2,
                proxy=None if direct else _proxy_for(url),
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=20),
            )
        except OSError as error:
            raise InspectorError(f"cannot load the CA certificates: {error}") from None
        except (ValueError, ImportError, httpx.InvalidURL):
            raise InspectorError("HTTPS_PROXY or its like is not an HTTP proxy's URL") from None
        self._timeouts = dict.fromkeys(("read", "write"), settings.timeout)
        self._timeouts["connect"] = min(settings.timeout, _CONNECT_SECONDS)

    async def warm_up(self) -> None:
        """Load anyio's backend now, so that it does not count as the server's time."""
        await anyio.sleep(0)

    async def open(self, request: Request, tap: Tap) -> httpx.Response:
        """Send exactly this request, and record the response's head. Raises UpstreamError."""

        async def trace(step: str, _: object) -> None:
            if mark := _MARKS.get(step.partition(".")[2]):
                tap.add("mark", mark)

        with translated_errors(request, answered=False):
            outgoing = httpx.Request(
                request.method,
                request.url,
                headers=[
                    (n.encode(), v.encode(errors="surrogateescape")) for n, v in request.headers
                ],
                content=request.body,
                extensions={"trace": trace, "timeout": self._timeouts},
            )
            if outgoing.url.userinfo:
                next(
                    httpx.BasicAuth(outgoing.url.username, outgoing.url.password).auth_flow(
                        outgoing
                    )
                )
            response = await self._transport.handle_async_request(outgoing)
        tap.add(
            "response", Response(response.status_code, response.http_version, headers_of(response))
        )
        return response

    async def send(self, request: Request, tap: Tap) -> None:
        """Record one exchange to its end, however it ends."""
        try:
            response = await self.open(request, tap)
            with translated_errors(request, answered=True):
                async for data in response.aiter_raw():
                    tap.add("read", data)
            tap.end(End("closed"))
        except UpstreamError as error:
            tap.end(error.end)
        except asyncio.CancelledError:
            tap.end(End("cancelled", "client"))
            raise


def headers_of(response: httpx.Response) -> Headers:
    return [(n.decode("latin-1"), v.decode(errors="replace")) for n, v in response.headers.raw]


def _proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@contextmanager
def translated_errors(request: Request, *, answered: bool) -> Iterator[None]:
    try:
        yield
    except httpx.TimeoutException as error:
        waited = "to connect" if isinstance(error, httpx.ConnectTimeout) else "for the next byte"
        detail = f"gave up waiting {waited}; --timeout sets how long"
        raise UpstreamError(End("timeout", "inspector", detail)) from None
    except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError, UnicodeError) as error:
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
            case BaseExceptionGroup():
                cause = cause.exceptions[0]
            case _:
                cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ProxyError):
        return f"the proxy in HTTPS_PROXY would not connect to {host}: {error}"
    if isinstance(error, httpx.LocalProtocolError):
        # Its text quotes the header, which may be the key.
        return "a header holds characters that HTTP does not allow; check the key for line breaks"
    return f"{host} gave no answer: {error or type(error).__name__}"
