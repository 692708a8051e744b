"""Replacing the content of JSON text, byte for byte, so that its shape and its faults stay.

It works on tokens and not on a parsed value, since the text may be invalid, and that may be the
bug to report. A string is replaced unless its key is known to name a piece of protocol. Content
becomes one letter throughout, which no analysis can undo; ids become random but stay distinct.
"""

import hashlib
import os
import re

from inspector.assembly.checks import GARBLED

_TOKEN = re.compile(
    r'(?P<string>"(?:[^"\\\n]|\\.)*+"?)(?P<colon>\s*:)?|(?P<open>[{\[](?!DONE))|(?P<close>[}\]])'
    r"|(?P<kept>(?<![^\n\r ])(?:event: ?[\w.:-]{1,80}|data:|id:|retry: ?\d+)|\[DONE\]|</?html)"
    r'|(?P<word>[^\s"{}\[\],:<]+)'
)
_UNIT = re.compile(r"\\u[0-9a-fA-F]{4}|\\.|.", re.DOTALL)
_LITERAL = re.compile(r"true|false|null|-?[\d.]+(?:[eE][-+]?\d+)?")
_ENUM = re.compile(r'"[\w.:/@-]{0,80}"')
_PROTOCOL_KEYS = frozenset((
    "type", "role", "object", "model", "modelVersion", "status", "completionReason", "stop_reason",
    "stopReason", "finish_reason", "finishReason", "native_finish_reason", "blockReason",
    "reason", "service_tier", "format", "mimeType", "media_type", "category", "probability",
    "severity", "modality", "effort", "reasoning_effort", "anthropic_version",
))  # fmt: skip
# Below these, the keys and the numbers are the user's too.
_USER_KEYS = frozenset((
    "args", "arguments", "json", "properties", "$defs", "definitions", "metadata", "logprobs",
    "logprobsResult", "token_id", "token_ids", "prompt_token_ids", "variables", "headers", "enum",
    "default", "const", "examples", "numberValue", "promptVariables", "requestMetadata", "labels",
    "user_location", "env",
))  # fmt: skip
# These hold JSON text, whole or in fragments.
_JSON_KEYS = frozenset(("partial_json", "arguments", "input", "delta"))
# The name of a tuned or deployed model holds its owner's.
_OWN_MODEL = re.compile(r'^"(?:ft:|arn:|projects/|accounts/)|[:.]ft-')
_ID_KEY = re.compile(r"(?:^id|_id|Id)$")
_BY_WIDTH = {2: "ø", 3: "あ", 4: "🙂"}


class InputState:
    """How far a tool's input has been read, since its fragments may end anywhere."""

    def __init__(self) -> None:
        self._in_string = False
        self._escape = ""
        self._word = ""

    def keeps(self, char: str) -> bool:
        """Whether a character is part of the JSON's structure."""
        if self._escape:
            self._escape += char
            is_hex = len(self._escape) > 2
            if self._escape[1] != "u" or len(self._escape) == len(r"\u0000"):
                self._escape = ""
            return not is_hex
        if self._in_string:
            self._in_string = char != '"'
            self._escape = char if char == "\\" else ""
            return char in '"\\' or char < " "
        self._in_string = char == '"'
        self._word = self._word + char if char.isalpha() else ""
        if self._word:
            return any(word.startswith(self._word) for word in ("true", "false", "null", "e", "E"))
        return char.isascii() and char not in "123456789"

    @property
    def needs_digits(self) -> bool:
        return bool(self._escape) or not self._in_string


class Scrubber:
    def __init__(self, *, keeps_garbling: bool = False, knows_no_keys: bool = False) -> None:
        """With `knows_no_keys`, for a stream of no known dialect, all of the JSON is content."""
        # Changed by the caller where two texts must stay different.
        self.letter, self.digit = "x", "1"
        self._keeps_garbling = keeps_garbling
        self._knows_no_keys = knows_no_keys
        self._salt = os.urandom(16)

    def scrub(self, data: bytes, tool_input: InputState | None = None) -> bytes:
        """`tool_input` carries on from the last fragment of the call that this event belongs to."""
        if not data.strip():
            return data
        stack: list[tuple[str, bool]] = []
        key = ""

        def replace(token: re.Match[str]) -> str:
            nonlocal key
            text, kind = token[0], token.lastgroup
            is_users = bool(stack) and stack[-1][1]
            if kind == "open":
                is_input = key in ("input", "response") and text == "{" and len(stack) > 1
                # Nova's last event is a `metadata` object that holds the usage.
                is_event = key == "metadata" and data.startswith(b'{"metadata":{"usage"')
                is_own = key in _USER_KEYS and not is_event
                stack.append((key, is_users or is_own or is_input or self._knows_no_keys))
            elif kind == "close":
                key = stack.pop()[0] if stack else ""
            elif kind == "colon" and stack:
                key = token["string"][1:-1]
                if is_users or not _ENUM.fullmatch(token["string"]):
                    return self._name(token["string"]) + token["colon"]
            elif kind in ("string", "colon"):
                owner = "" if is_users or not stack else key
                # Outside an error, `code` is source code.
                owner = "type" if owner == "code" and stack[-1][0] == "error" else owner
                return self._string(token["string"], owner, tool_input) + (token["colon"] or "")
            elif kind == "word":
                if not (stack and _LITERAL.fullmatch(text)):
                    return self.fill(text)
                if is_users or key in _USER_KEYS:
                    return re.sub(r"\d", self.digit, text)
            return text

        text = data.decode(errors="surrogateescape")
        return _TOKEN.sub(replace, text).encode(errors="surrogateescape")

    def fill(self, text: str) -> str:
        """Text with nothing left of it but its line ends and its length in bytes."""
        if text.isascii() and "\\" not in text:
            return self.letter * len(text) if text.isprintable() else self._units(text)
        if self._keeps_garbling and (found := GARBLED.search(text)):
            return self._units(text[: found.start()]) + found[0] + self._units(text[found.end() :])
        return self._units(text)

    def _string(self, token: str, key: str, tool_input: InputState | None) -> str:
        if key in _PROTOCOL_KEYS and _ENUM.fullmatch(token) and not _OWN_MODEL.search(token):
            return token
        if _ID_KEY.search(key):
            return self._name(token)
        inner, closing = (
            (token[1:-1], '"') if len(token) > 1 and token[-1] == '"' else (token[1:], "")
        )
        if key == "jsonPath":
            return '"' + re.sub(r"[^\W\d]\w*", lambda name: self._name(name[0]), inner) + closing
        if key in _JSON_KEYS and (tool_input or inner.startswith("{")):
            return '"' + self._json(inner, tool_input or InputState()) + closing
        return '"' + self.fill(inner) + closing

    def _json(self, escaped: str, state: InputState) -> str:
        def replace(found: re.Match[str]) -> str:
            unit = found[0]
            char = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "\\t": "\t", "\\r": "\r"}.get(
                unit, unit[-1]
            )
            char = chr(int(unit[2:], 16)) if len(unit) == len(r"\u0000") else char
            digits = state.needs_digits
            if state.keeps(char):
                return unit
            return (
                self.digit
                if digits and len(unit) == 1 and char in "0123456789abcdefABCDEF"
                else self._unit(unit)
            )

        return _UNIT.sub(replace, escaped)

    def _units(self, text: str) -> str:
        return _UNIT.sub(lambda found: self._unit(found[0]), text)

    def _unit(self, unit: str) -> str:
        if len(unit) == len(r"\u0000"):
            code = int(unit[2:], 16)
            if 0xD800 <= code < 0xE000:
                return "\\ud83d" if code < 0xDC00 else "\\ude42"
            return unit if code in (0xFFFD, 0x0A) else f"\\u{ord(self.letter):04x}"
        if len(unit) == 2:
            return unit if unit[1].isascii() else "\\" + self._unit(unit[1])
        if unit < " " or unit == "\ufffd":
            return unit
        if "\udc80" <= unit <= "\udcff":
            return "\udcff"
        return _BY_WIDTH.get(len(unit.encode(errors="replace")), self.letter)

    def _name(self, text: str) -> str:
        """Random letters in place of an id or a key: the same for the same, in one exchange."""
        raw = text.strip('"').encode(errors="surrogateescape")
        digest = hashlib.shake_128(self._salt + raw).digest(len(raw))
        return text.replace(text.strip('"'), "".join(chr(97 + byte % 26) for byte in digest), 1)
