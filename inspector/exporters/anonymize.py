"""An exchange without its prompts, content and ids, but with its sizes, times and findings."""

import re
from base64 import b64decode, b64encode
from collections import defaultdict
from itertools import accumulate
from urllib.parse import urlsplit

from inspector.assembly import Block
from inspector.exporters.scrub import InputState, Scrubber
from inspector.net.credentials import is_vendor_host
from inspector.net.providers import all_providers
from inspector.recording.exchange import Exchange
from inspector.recording.records import End, Headers, Note, Request, Response
from inspector.recording.redaction import is_masked
from inspector.rules import content, framing
from inspector.stream.stream import Stream
from inspector.wire.aws import CRC_BYTES, PRELUDE, AwsFramer, seal

_KEPT_HEADERS = re.compile(
    "content-(type|length|encoding)|accept(-encoding)?|transfer-encoding|connection|keep-alive"
    "|cache-control|vary|retry-after(-ms)?|x-accel-buffering|anthropic-(version|beta)|server"
    "|.*ratelimit.*",
    re.IGNORECASE,
)
_KEPT_SEGMENTS = re.compile(
    r"v\d\w*|api|openai|anthropic|google|messages|chat|completions|responses|models?|projects"
    r"|locations|publishers|deployments|converse(-stream)?|invoke(-with-response-stream)?"
    r"|(stream)?(GenerateContent|RawPredict)|alt|sse|stream|true"
)
_ENVELOPE = re.compile(rb'("bytes":\s*")((?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/=]{4})?)(?=")')


def anonymized(exchange: Exchange) -> Exchange:
    reads = exchange.decoded_reads()
    stream = Stream()
    stream.apply(exchange.records())
    stream.close()
    rules = {finding.rule: finding.event for finding in stream.findings()}
    scrubber = Scrubber(
        keeps_garbling=framing.WRONG_ENCODING in rules,
        knows_no_keys=len(stream.events) > 0 and not stream.dialect.is_json,
    )
    request = exchange.request and _request(exchange.request, scrubber)
    body = _body(
        stream, b"".join(data for _, data in reads), scrubber, rules.get(content.DELTAS_DIFFER)
    )
    ends = accumulate(len(data) for _, data in reads)
    response = exchange.response
    return Exchange(
        request=request,
        response=response and Response(response.status, response.http, _headers(response.headers)),
        reads=[
            (t, body[end - len(data) : end]) for (t, data), end in zip(reads, ends, strict=True)
        ],
        end=exchange.end and End(exchange.end.how, exchange.end.by),
        requested_at=exchange.requested_at,
        responded_at=exchange.responded_at,
        ended_at=exchange.ended_at,
        clock=exchange.clock,
        marks=exchange.marks,
        notes=[
            *(Note(note.rule, "(text removed)") for note in exchange.notes),
            Note("anonymized", "prompts, content and ids were replaced"),
        ],
    )


def _request(request: Request, scrubber: Scrubber) -> Request:
    is_public = any(is_vendor_host(each, request.url) for each in all_providers().values())
    origin = f"https://{urlsplit(request.url).hostname if is_public else 'anonymized.invalid'}"
    path = re.sub(
        r"[^/:?&=]+",
        lambda found: found[0] if _KEPT_SEGMENTS.fullmatch(found[0]) else "x" * len(found[0]),
        request.path,
    )
    body = request.body and scrubber.scrub(request.body)
    return Request(request.method, origin + path, _headers(request.headers), body)


def _headers(headers: Headers) -> Headers:
    def is_kept(name: str, value: str) -> bool:
        return bool(_KEPT_HEADERS.fullmatch(name)) or (is_masked(value) and len(value) < 30)

    return [(name, value if is_kept(name, value) else "x" * len(value)) for name, value in headers]


def _body(stream: Stream, body: bytes, scrubber: Scrubber, differs_at: int | None) -> bytes:
    events, is_binary = stream.events, isinstance(stream.events.framer, AwsFramer)
    inputs: defaultdict[Block, InputState] = defaultdict(InputState)
    pieces, at = [], 0
    for number in range(1, len(events) + 1):
        start, end = events.offsets[number - 1], events.ends[number - 1]
        if number == differs_at:
            scrubber.letter, scrubber.digit = "y", "2"
        block = stream.block_of(number)
        streams_json = (
            block
            and block.holds_json
            and block.text.count_at(number) > block.text.count_at(number - 1)
        )
        state = inputs[block] if block and streams_json else None
        scrub = _frame if is_binary else Scrubber.scrub
        pieces += [scrubber.scrub(body[at:start]), scrub(scrubber, body[start:end], state)]
        at = end
    rest = body[at:]
    # What is left of a binary body is a torn or unframed part. Its prelude says which.
    tail = rest[: PRELUDE.size].ljust(len(rest), b"x") if is_binary else scrubber.scrub(rest)
    return b"".join(pieces) + tail


def _frame(scrubber: Scrubber, frame: bytes, state: InputState | None) -> bytes:
    payload_at = PRELUDE.size + PRELUDE.unpack_from(frame)[1]
    payload = frame[payload_at:-CRC_BYTES]
    scrubbed = scrubber.scrub(payload, state)
    if envelope := _ENVELOPE.search(payload):
        start, end = envelope.span(2)
        inner = b64encode(scrubber.scrub(b64decode(envelope[2]), state))
        scrubbed = (
            scrubbed[:start] + inner + scrubbed[end:] if len(inner) == end - start else scrubbed
        )
    sealed = seal(frame[:payload_at] + scrubbed)
    was_sound = seal(frame[:-CRC_BYTES]) == frame
    return sealed if was_sound else sealed[:-1] + bytes([sealed[-1] ^ 0xFF])
