"""Masking secrets: by name in headers, URLs and request bodies, and by value in error text."""

import re
from urllib.parse import quote, unquote

from msgspec import structs

from inspector.recording.records import Headers, Request, Response
from inspector.wire import jsontext
from inspector.wire.jsontext import Json, objects_at

MASK = "[masked]"

_SECRET_NAME = re.compile(
    "key|token|secret|auth|signature|credential|password|cookie|jwt|x-portkey-config"
    "|sec-websocket-protocol|^(code|sig)$",
    re.IGNORECASE,
)
_HARMLESS_NAME = re.compile(
    "ratelimit|rate-limit|-tokens(-|$)|token-count|^(www|proxy)-authenticate$|^:authority$"
    "|idempotency-key|^keep-alive$|^access-control-",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"(Bearer|Basic|Token|AWS4-HMAC-SHA256) +", re.IGNORECASE)
_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
_PARAMETER = re.compile(r"(?<=[?&])([^=&#?\s]+)=([^&#\s]*)")
# A shorter value is a placeholder such as "none", and masking it would garble ordinary text.
_SHORTEST_IN_ERRORS = 6
_SHORTEST_ELSEWHERE = 16


def is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _HARMLESS_NAME.search(name)


def is_masked(text: str) -> bool:
    return MASK in text or quote(MASK) in text


class Redactor:
    """Masks one exchange. It remembers the request's secrets, to find them in the response."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()

    def request(self, request: Request) -> Request:
        url, headers = self.url(request.url), self._headers(request.headers)
        body = request.body and self._scrub(self._body(request.body), _SHORTEST_ELSEWHERE)
        url = self._scrub_text(url, _SHORTEST_ELSEWHERE)
        return Request(request.method, url, self._echoes(headers), body)

    def response(self, response: Response) -> Response:
        return structs.replace(response, headers=self._echoes(self._headers(response.headers)))

    def error_body(self, body: bytes) -> bytes:
        return self._scrub(body, _SHORTEST_IN_ERRORS)

    def undecided(self, body: bytes) -> int:
        """How many bytes at the end of a partial error body may be the start of a secret."""
        secrets = (secret.encode(errors="surrogatepass") for secret in self._secrets)
        starts = (secret[:length] for secret in secrets for length in range(1, len(secret)))
        return max((len(start) for start in starts if body.endswith(start)), default=0)

    def error_text(self, text: str) -> str:
        return self._scrub_text(self.url(text), _SHORTEST_IN_ERRORS)

    def read(self, data: bytes) -> bytes:
        """A read of a successful response is evidence, unless it is an error that quotes a key."""
        return self._scrub(data, _SHORTEST_ELSEWHERE) if b'"error"' in data else data

    def url(self, url: str) -> str:
        def userinfo(found: re.Match[str]) -> str:
            self._secrets.add(found[0][:-1].rpartition(":")[2])
            return f"{quote(MASK)}@"

        def parameter(found: re.Match[str]) -> str:
            if not (found[2] and is_secret(unquote(found[1]))):
                return found[0]
            self._secrets.update((found[2], unquote(found[2])))
            return f"{found[1]}={MASK}"

        return _PARAMETER.sub(parameter, _USERINFO.sub(userinfo, url))

    def _headers(self, headers: Headers) -> Headers:
        return [(name, self._mask(v) if is_secret(name) else self.url(v)) for name, v in headers]

    def _echoes(self, headers: Headers) -> Headers:
        return [(name, self._scrub_text(value, _SHORTEST_ELSEWHERE)) for name, value in headers]

    def _mask(self, value: str) -> str:
        scheme = _SCHEME.match(value)
        prefix = scheme[0] if scheme else ""
        self._secrets.add(value[len(prefix) :].strip())
        return prefix + MASK if value else value

    def _body(self, body: bytes) -> bytes:
        if b'"authorization' not in body and b'"headers"' not in body:
            return body
        fields = jsontext.decode_object(body)
        holders = objects_at(fields, "mcp_servers") + objects_at(fields, "tools")
        masked = [self._mask_member(holder) for holder in holders]
        return jsontext.encode(fields) if any(masked) else body

    def _mask_member(self, holder: dict[str, Json]) -> bool:
        places = [(holder, "authorization_token"), (holder, "authorization")]
        if isinstance(headers := holder.get("headers"), dict):
            places += [(headers, name) for name in headers]
        found = [(where, key) for where, key in places if isinstance(where.get(key), str)]
        for where, key in found:
            where[key] = self._mask(where[key])
        return bool(found)

    def _scrub_text(self, text: str, shortest: int) -> str:
        scrubbed = self._scrub(text.encode(errors="surrogatepass"), shortest)
        return scrubbed.decode(errors="surrogatepass")

    def _scrub(self, data: bytes, shortest: int) -> bytes:
        for secret in sorted(self._secrets, key=len, reverse=True):
            if len(secret) >= shortest and not is_masked(secret):
                for form in {secret, quote(secret, safe=""), secret.replace("/", "\\/")}:
                    data = data.replace(form.encode(errors="surrogatepass"), MASK.encode())
        return data
