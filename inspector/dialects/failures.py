"""Reading an error object. Vendors and gateways borrow each other's shapes, so one reader does."""

import re

from inspector.assembly import Failure
from inspector.text import shorten
from inspector.wire.jsontext import Json, dig, text_at

_LASTING = (
    "invalid|validation|auth|permission|denied|not_?found|billing|quota|too_large|precondition"
    "|exceed"
)
_PASSING = (
    "overload|rate_?limit|throttl|exhausted|unavailable|timeout|deadline|internal|api_error"
    "|server_error|streamerror|conflict"
)


def worth_retrying(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def read_failure(payload: Json, kind: str = "") -> Failure:
    if isinstance(payload, list):
        payload = dig(payload, 0)
    error = dig(payload, "error") or payload
    if isinstance(error, str):
        return Failure(kind, shorten(error, 400))
    names = (text_at(error, key) for key in ("status", "code", "type"))
    kind = kind or next((name for name in names if name not in ("", "error")), "")
    texts = (text_at(error, key) for key in ("message", "Message", "detail"))
    message = next(filter(None, texts), "")
    return Failure(shorten(kind), shorten(message, 400), _retry(kind[:200], dig(error, "code")))


def _retry(kind: str, code: Json) -> bool | None:
    if re.search(_PASSING, kind, re.IGNORECASE):
        return True
    if re.search(_LASTING, kind, re.IGNORECASE):
        return False
    return worth_retrying(code) if type(code) is int and 400 <= code < 600 else None
