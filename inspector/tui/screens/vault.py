"""Keeping keys that were typed or pasted into the composer off the screen."""

import re

from inspector.recording.redaction import is_secret

_PLACES = re.compile(
    r"""(?:^|(?<=['"\s]))(?P<header>[\w-]+):[ \t]*"""
    r"""(?:(?:Bearer|Basic|Token) +)?(?P<value>[^\s'"^\\]+)"""
    r"""|[?&](?P<parameter>[\w-]+)=(?P<argument>[^\s&'"^\\]+)""",
    re.MULTILINE,
)


class Vault:
    def __init__(self) -> None:
        self._secrets: list[str] = []

    def hide(self, text: str) -> str:
        """The text with a numbered placeholder for each key."""

        def replace(found: re.Match[str]) -> str:
            name, secret = (
                found["header"] or found["parameter"],
                found["value"] or found["argument"],
            )
            if not is_secret(name) or secret.startswith(("$", "[key-")):
                return found[0]
            self._secrets.append(secret)
            return f"{found[0].removesuffix(secret)}[key-{len(self._secrets)}]"

        return _PLACES.sub(replace, text)

    def reveal(self, text: str) -> str:
        for number, secret in enumerate(self._secrets, 1):
            text = text.replace(f"[key-{number}]", secret)
        return text
