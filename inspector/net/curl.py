"""Reading a curl command, as docs print it and as browsers copy it. Nothing in it is run."""

import codecs
import re
import shlex
from base64 import b64encode
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from inspector.errors import InspectorError
from inspector.net.building import parse_headers
from inspector.net.credentials import VARIABLE
from inspector.net.http import CONNECTION_HEADERS
from inspector.net.providers import Environment
from inspector.recording.records import Request
from inspector.recording.redaction import is_secret
from inspector.textfile import read_text
from inspector.wire import jsontext

_QUOTING = re.compile(
    r"""\$'(?P<ansi>(?:[^'\\]|\\.)*+)'|'[^']*+'|"(?P<double>(?:[^"\\]|\\.)*+)"|"""
    r"(?P<joint>[\\`][ \t]*\n)|\\.|(?P<space>\xa0)|(?P<end>[|;&<>]|(?<=\s)\d>|(?<=\s)\#)",
    re.DOTALL,
)
_HEREDOC = re.compile(r"<<-?\s*(['\"]?)(\w+)\1[^\n]*\n(.*?)\n\s*\2\b", re.DOTALL)
_SHORT = {
    "X": "request", "H": "header", "d": "data", "u": "user", "A": "user-agent", "b": "cookie",
    "e": "referer", "F": "form", "T": "upload-file", "K": "config",
    **dict.fromkeys("omwxDcEyY", "output"),
}  # fmt: skip
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "json")
_AS_HEADER = ("user-agent", "cookie", "referer")
_UNSUPPORTED = ("form", "upload-file", "config", "data-urlencode", "aws-sigv4")
_IGNORED = (
    "output", "max-time", "write-out", "proxy", "dump-header", "cookie-jar", "cert", "key",
    "cacert", "connect-timeout", "retry", "trace", "trace-ascii", "resolve", "noproxy",
    "limit-rate", "max-redirs", "stderr",
)  # fmt: skip
_TAKE_A_VALUE = {"request", "header", "user", "url", "oauth2-bearer"}.union(
    _DATA, _AS_HEADER, _UNSUPPORTED, _IGNORED
)


def parse_curl(command: str, environment: Environment) -> Request:
    heredoc = _HEREDOC.search(command)
    method, url, lines, data = "", "", [], []
    for name, value in _options(_words(command)):
        if name == "url":
            url = url or value
        elif name == "request":
            method = value
        elif name == "header":
            lines += [] if value.strip().endswith((":", ";")) else [value]
        elif name in _AS_HEADER:
            lines.append(f"{name}: {value}")
        elif name == "user":
            lines.append(f"authorization: Basic {b64encode(value.encode()).decode()}")
        elif name == "oauth2-bearer":
            lines.append(f"authorization: Bearer {value}")
        elif name in _DATA:
            data.append(value if name == "data-raw" else _data(value, heredoc))
        elif name in _UNSUPPORTED:
            raise InspectorError(f"curl's --{name} is not supported; give the body with -d")
    if not url:
        raise InspectorError("the curl command has no URL")
    headers = [(n, v) for n, v in parse_headers(lines) if n.lower() not in CONNECTION_HEADERS]
    body = "&".join(data).encode(errors="surrogateescape")
    if data and not any(name.lower() == "content-type" for name, _ in headers):
        is_json = jsontext.decode_or_none(body) is not None
        headers.append(
            ("content-type", f"application/{'json' if is_json else 'x-www-form-urlencoded'}")
        )
    address, mark, query = url.partition("?")
    address = VARIABLE.sub(lambda found: _setting(found, environment), address)
    url = ("" if "://" in address else "http://") + address + mark + query
    return Request(method or ("POST" if data else "GET"), url, headers, body if data else None)


def _words(command: str) -> list[str]:
    start = re.search(r"^[ \t]*(?:[$>%] *)?curl(?:\.exe)?(?=\s)", command, re.MULTILINE)
    if start is None:
        raise InspectorError("that is no curl command: no line starts with `curl`")
    text = command[start.end() :].partition("\n```")[0]
    if '^"' in text or "^\n" in text:
        # cmd.exe escapes with a caret, and leaves the quoting to the program.
        text = re.sub(r"\^(.)", r"\1", text.replace("^\n\n", "\0").replace("^\n", " "))
        text = text.replace("\0", "\n")
    pieces, at = [], 0
    for found in _QUOTING.finditer(text):
        pieces.append(text[at : found.start()])
        at = len(text) if found["end"] else found.end()
        if found["end"]:
            break
        pieces.append(_plain(found))
    try:
        return shlex.split("".join(pieces) + text[at:])
    except ValueError as error:
        raise InspectorError(f"the curl command is cut off or misquoted: {error}") from None


def _plain(found: re.Match[str]) -> str:
    """The shell's quoting that shlex does not know, in a form that it does."""
    if found["ansi"] is not None:
        text = re.sub(
            r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{1,3}|[abfnrtv\\'\"])",
            _unescape,
            found["ansi"],
        )
        return shlex.quote(text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))
    if found["double"] is not None:
        return shlex.quote(re.sub(r'\\([$`"\\])|\\\n', lambda m: m[1] or "", found["double"]))
    return " " if found["joint"] or found["space"] else found[0]


def _unescape(escape: re.Match[str]) -> str:
    char = codecs.decode(escape[0], "unicode_escape")
    # \x gives a byte, which may be part of a character.
    is_byte = escape[0][1] not in "uU" and "\x80" <= char <= "\xff"
    return chr(0xDC00 + ord(char)) if is_byte else char


def _options(words: list[str]) -> Iterator[tuple[str, str]]:
    rest = iter(words)
    for word in rest:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            if name in _TAKE_A_VALUE:
                yield name, value if equals else next(rest, "")
        elif word.startswith("-"):
            flags = len(list(takewhile(lambda letter: letter not in _SHORT, word[1:])))
            if letter := word[1 + flags : 2 + flags]:
                yield _SHORT[letter], word[2 + flags :] or next(rest, "")
        elif word.startswith(("“", "‘", "–", "—")):
            raise InspectorError(
                "the curl command has typographic quotes or dashes; use plain ones"
            )
        else:
            yield "url", word


def _data(value: str, heredoc: re.Match[str] | None) -> str:
    if value == "@-":
        if heredoc is None:
            raise InspectorError(
                "the curl command reads its body from standard input; put it in -d"
            )
        return heredoc[3]
    return read_text(Path(value[1:])).strip() if value.startswith("@") else value


def _setting(found: re.Match[str], environment: Environment) -> str:
    name = found[1] or found[2]
    if is_secret(name) or name not in environment:
        raise InspectorError(f"the URL uses ${name}; write its value in its place")
    return environment[name]
