"""Answering requests with recorded exchanges, at their recorded pace."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote, unquote

from aiohttp import web
from msgspec import Struct

from inspector import dialects
from inspector.dialects import Dialect
from inspector.errors import InspectorError
from inspector.net.faults import Faults, Script, script_for
from inspector.net.recorder import decoded_request
from inspector.net.server import break_off, refusal, start_response
from inspector.recording.records import REPLAY_HEADER, Request
from inspector.recording.redaction import Redactor
from inspector.recording.source import Source
from inspector.stream.loading import load
from inspector.wire import jsontext

_MOST_OFFERS_NAMED = 10
# Between pieces of one read that was split on purpose, so that they arrive apart.
_SPLIT_GAP = 0.0005


class Offer(Struct):
    label: str
    source: Source
    number: int
    # Empty where the file holds no request.
    route: str
    body: bytes
    dialect: Dialect | None
    served: int = 0


def offers_in(source: Source, name: str) -> list[Offer]:
    source.scan_all()
    offers = []
    for number in source.numbers:
        label = f"{name} exchange {number} ({source.origin})"
        if request := source.exchange(number).request:
            known = _route(request), _fingerprint(request), dialects.for_url(request.url)
        else:
            known = "", b"", load(source, number).dialect
        offers.append(Offer(label, source, number, *known))
    if not offers:
        raise InspectorError("the recording holds no exchange")
    return offers


class Replay:
    def __init__(
        self,
        offers: list[Offer],
        speed: float = 1.0,
        faults: Faults | None = None,
        log: Callable[[str], None] | None = None,
    ) -> None:
        """A speed of 0 removes the pace."""
        self._offers = offers
        self._speed = speed
        self._faults = faults or Faults()
        self._log = log

    async def handle(self, incoming: web.Request) -> web.StreamResponse:
        began = asyncio.get_running_loop().time()
        headers, body = list(incoming.headers.items()), await incoming.read()
        asked = Request(incoming.method, incoming.raw_path, headers, body)
        request = Redactor().request(decoded_request(asked))
        offer = self._pick(request)
        if self._log:
            self._log(f"{_route(request)} → {offer.label if offer else 'nothing fits'}")
        if offer is None:
            routes = list(dict.fromkeys(each.route or "any POST" for each in self._offers))
            on_offer = ", ".join(routes[:_MOST_OFFERS_NAMED])
            return refusal(404, f"nothing recorded fits {_route(request)}. On offer: {on_offer}")
        offer.served += 1
        script = script_for(offer.source.exchange(offer.number), self._faults)
        with suppress(ConnectionError):
            return await self._play(incoming, script, offer.label, began)
        return web.StreamResponse()

    def _pick(self, request: Request) -> Offer | None:
        """The closest fit; among equals, the next in order, starting over after the last."""
        route, body = _route(request), _fingerprint(request)
        dialect = dialects.for_url(request.url) if request.method == "POST" else None
        tests: tuple[Callable[[Offer], bool], ...] = (
            lambda offer: offer.route == route and offer.body == body,
            lambda offer: offer.route == route,
            lambda offer: dialect is not None and offer.dialect is dialect,
            lambda offer: not offer.route and request.method in ("GET", "POST"),
        )
        for fits in tests:
            if fitting := list(filter(fits, self._offers)):
                return min(fitting, key=lambda offer: offer.served)
        return None

    async def _play(
        self, incoming: web.Request, script: Script, label: str, began: float
    ) -> web.StreamResponse:
        async def wait_until(time: float) -> None:
            delay = (
                began + time / self._speed - asyncio.get_running_loop().time() if self._speed else 0
            )
            await asyncio.sleep(max(delay, _SPLIT_GAP if self._faults.split else 0))

        response = web.StreamResponse()
        if script.response:
            await wait_until(script.responds_at)
            headers = [h for h in script.response.headers if h[0].lower() != REPLAY_HEADER]
            headers.append((REPLAY_HEADER, quote(label, safe=" ()", errors="replace")))
            response = await start_response(incoming, script.response.status, headers)
        for position, (time, data) in enumerate([*script.steps, (script.ends_at, b"")]):
            if position == script.stall_before:
                await asyncio.sleep(self._faults.stall_for)
                began += self._faults.stall_for
            await wait_until(time)
            if data:
                await response.write(data)
        if not (script.response and script.ends_cleanly):
            break_off(incoming)
        return response


def _route(request: Request) -> str:
    return f"{request.method} {unquote(request.path.partition('?')[0])}"


def _fingerprint(request: Request) -> bytes:
    """Equal for bodies that differ only in spacing or in the order of their keys."""
    value = jsontext.decode_or_none(request.body or b"")
    canonical = (
        (request.body or b"") if value is None else json.dumps(value, sort_keys=True).encode()
    )
    return hashlib.sha256(canonical).digest()
