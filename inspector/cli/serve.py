import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inspector.cli import common
from inspector.net.tls import Certificate, certificate_for
from inspector.text import plural, visible

if TYPE_CHECKING:
    from inspector.net.replay import Replay

_EVENT = click.IntRange(0)


@click.command("serve")
@click.argument("files", nargs=-1, required=True, type=common.file_type, metavar="FILE...")
@click.option("--port", type=click.IntRange(0, 65535), default=8788, show_default=True, metavar="N")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--speed",
    type=click.FloatRange(0),
    default=1.0,
    metavar="X",
    help="Scale the pace; 0 removes it.",
)
@common.tls_option
@common.exchange_option
@click.option("--cut-after", type=_EVENT, metavar="N", help="Drop the connection after event N.")
@click.option("--error-after", type=_EVENT, metavar="N", help="End with an error after event N.")
@click.option("--stall-after", type=_EVENT, metavar="N", help="Fall silent after event N.")
@click.option(
    "--stall-for",
    type=click.FloatRange(0),
    default=3600.0,
    metavar="SECONDS",
    help="How long to stall.",
)
@click.option(
    "--unknown-after", type=_EVENT, metavar="N", help="Add an unknown event after event N."
)
@click.option(
    "--ping-every", type=click.IntRange(1), metavar="N", help="Add a ping every N events."
)
@click.option(
    "--split",
    type=click.Choice(["byte", "character"]),
    help="Send each byte alone, or part each multi-byte character.",
)
@click.option("--buffer", is_flag=True, help="Hold the whole body back, and send it at the end.")
def command(
    files: tuple[str, ...],
    port: int,
    host: str,
    speed: float,
    tls: bool,
    exchange: int | None,
    **faults: Any,
) -> None:
    """Answer HTTP requests with recordings, at their pace, with faults if you ask.

    \b
    Examples:
      inspector serve run.jsonl --speed 0
      inspector serve run.jsonl --cut-after 12
    """
    import asyncio

    from inspector.net.faults import Faults
    from inspector.net.replay import Replay, offers_in
    from inspector.stream.loading import check_number

    offers = []
    for name in files:
        with common.about(name):
            source = common.open_input(name)
            wanted = exchange and check_number(source, exchange)
            offers += [o for o in offers_in(source, Path(name).name) if wanted in (None, o.number)]
    # Only a terminal gets the log: an unread pipe would fill up, and hold the answers up.
    log = (lambda line: click.echo(visible(line), err=True)) if sys.stderr.isatty() else None
    replay = Replay(offers, speed, Faults(**faults), log)
    with certificate_for(host, wanted=tls) as certificate:
        asyncio.run(_serve(replay, host, port, certificate, len(offers)))


async def _serve(
    replay: "Replay", host: str, port: int, certificate: Certificate, count: int
) -> None:
    import asyncio

    from inspector.net.server import listening

    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    async with listening(replay.handle, host, port, certificate.path) as url:
        click.echo(f"Serving {plural(count, 'exchange')} at {url} (Ctrl-C stops)")
        for line in common.exports(certificate.variables):
            click.echo(line)
        await stopped.wait()
