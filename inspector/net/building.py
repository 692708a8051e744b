"""Requests from what people give: a prompt, a JSON body, or an exchange to go on from."""

import json
import re

from inspector import limits
from inspector.dialects.prompts import Prompt, Tool, ToolResult
from inspector.errors import InspectorError
from inspector.net.http import CONNECTION_HEADERS, is_sendable
from inspector.net.providers import Environment, Provider
from inspector.recording.records import Headers, Request
from inspector.recording.redaction import is_masked
from inspector.stream.stream import Stream
from inspector.wire import jsontext
from inspector.wire.jsontext import Json, Object, dig, text_at

# Worked out again for each request.
_PER_REQUEST = ("content-encoding", "accept-encoding", "x-amz-date", "x-amz-content-sha256")


def parse_json(text: str, what: str) -> Json:
    try:
        return jsontext.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InspectorError(f"{what} is not valid JSON: {error.msg} at {place}") from None
    except (ValueError, limits.LimitError) as error:
        raise InspectorError(f"{what} is not valid JSON: {error}") from None


def parse_headers(lines: list[str]) -> Headers:
    headers = []
    for line in filter(str.strip, lines):
        name, colon, value = (part.strip() for part in line.partition(":"))
        if not colon or not is_sendable(name, value):
            # The line may hold a key, so only a well-formed name is repeated.
            shown = name if colon and is_sendable(name, "") else "a header"
            raise InspectorError(f"{shown} is not of the form `Name: value`, on one line")
        headers.append((name, value))
    return headers


def parse_tools(text: str) -> list[Tool]:
    """Tool definitions in any vendor's shape."""
    listed = parse_json(text, "the list of tools") if text.strip() else []
    tools = []
    for entry in listed if isinstance(listed, list) else [listed]:
        spec = dig(entry, "function") or dig(entry, "toolSpec") or entry
        if not text_at(spec, "name"):
            raise InspectorError("each tool must be an object with a name")
        schema = (
            spec.get("input_schema") or spec.get("parameters") or dig(spec, "inputSchema", "json")
        )
        schema = schema or {"type": "object", "properties": {}}
        tools.append(Tool(spec["name"], text_at(spec, "description"), schema))
    return tools


def from_prompt(
    provider: Provider, prompt: Prompt, environment: Environment, url: str, headers: Headers
) -> Request:
    assert provider.dialect.requests, "every provider's dialect can write requests"
    body = _for_host(provider, provider.dialect.requests.body(prompt))
    url = url or provider.url(prompt.model, environment)
    return _request(provider, url, headers, jsontext.encode(body))


def from_body(
    provider: Provider, text: str, model: str, environment: Environment, url: str, headers: Headers
) -> Request:
    """The body goes as written, unless it must be changed to stream or to suit the host."""
    given = parse_json(text, "the request body")
    if not isinstance(given, dict):
        raise InspectorError("the request body must be a JSON object")
    assert provider.dialect.requests, "every provider's dialect can write requests"
    usual = provider.dialect.requests.body(Prompt(model, []))
    body = given | ({"model": model} if model and "model" in usual else {})
    body |= {"stream": True} if "stream" in usual and "stream" not in body else {}
    body = _for_host(provider, body)
    url = url or provider.url(model or text_at(given, "model") or provider.model, environment)
    encoded = text.strip().encode(errors="replace") if body == given else jsontext.encode(body)
    return _request(provider, url, headers, encoded)


def again(request: Request) -> Request:
    """A recorded request, fit to send: masked keys are dropped, so the environment's apply."""
    dropped = (*CONNECTION_HEADERS, *_PER_REQUEST)
    headers = [(n, v) for n, v in request.headers if n.lower() not in dropped and not is_masked(v)]
    address, _, query = re.sub(r"(?<=://)[^/@]*@", "", request.url).partition("?")
    query = "&".join(pair for pair in query.split("&") if not is_masked(pair))
    return Request(
        request.method, f"{address}?{query}" if query else address, headers, request.body
    )


def follow_up(stream: Stream, request: Request, results: list[ToolResult], text: str) -> Request:
    """`request` again, with the reply's complete blocks and the user's answer appended."""
    requests, body = stream.dialect.requests, request.json()
    if requests is None or not requests.conversation(body):
        raise InspectorError("this exchange has no request body with a conversation to continue")
    body = requests.follow_up(body, stream.message(complete_only=True), results, text)
    return Request(request.method, request.url, request.headers, jsontext.encode(body))


def _for_host(provider: Provider, body: Object) -> Object:
    return dict(provider.added) | {k: v for k, v in body.items() if k not in provider.omitted}


def _request(provider: Provider, url: str, headers: Headers, body: bytes) -> Request:
    given = {name.lower() for name, _ in headers}
    usual = [("content-type", "application/json"), *provider.headers]
    return Request("POST", url, [h for h in usual if h[0] not in given] + headers, body)
