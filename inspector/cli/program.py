"""Running the user's own command, pointed at one of our servers."""

import os
import signal
import subprocess
from collections.abc import Callable

import click

from inspector.cli.telling import tell

_POLL_SECONDS = 0.1


class Program:
    def __init__(self, command: tuple[str, ...], variables: dict[str, str]) -> None:
        """Starts it, with the terminal as its own. Exits as a shell would if it cannot."""
        usual = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        bypassed = ",".join(filter(None, (usual, "127.0.0.1")))
        environment = os.environ | variables | {"NO_PROXY": bypassed, "no_proxy": bypassed}
        try:
            self._child = subprocess.Popen(command, env=environment)
        except OSError as error:
            tell(f"cannot run {command[0]}: {error.strerror}")
            status = 127 if isinstance(error, FileNotFoundError) else 126
            raise click.exceptions.Exit(status) from None
        # The terminal sends Ctrl-C to the command too, and what it means is for the command to say.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: self._child.terminate())

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> int:
        """Its status, as a shell would give it."""
        while True:
            try:
                status = self._child.wait(_POLL_SECONDS)
            except subprocess.TimeoutExpired:
                meanwhile()
            else:
                return status if status >= 0 else 128 - status
