import signal
import sys
from pathlib import Path
from typing import Any

import click

from inspector.cli import common
from inspector.cli.listening import listening_options, port_for
from inspector.net.tls import Certificate, certificate_for
from inspector.text import plural, visible

_DEFAULT_PORT = 8788
_EVENT = click.IntRange(0)


class _WithProgram(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """click drops the `--`, and would take the command's words for more files."""
        end = args.index("--") if "--" in args else len(args)
        ctx.params["program"] = tuple(args[end + 1 :])
        return super().parse_args(ctx, args[:end])


@click.command("serve", cls=_WithProgram)
@click.argument(
    "files", nargs=-1, required=True, type=common.file_type, metavar="FILE... [-- COMMAND...]"
)
@listening_options(_DEFAULT_PORT)
@click.option(
    "--speed",
    type=click.FloatRange(0),
    default=1.0,
    metavar="X",
    help="Scale the pace; 0 removes it.",
)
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
    program: tuple[str, ...],
    port: int | None,
    host: str,
    speed: float,
    tls: bool,
    exchange: int | None,
    **faults: Any,
) -> None:
    """Answer HTTP requests with recordings, at their pace, with faults if you ask.

    A COMMAND is run with every vendor's SDK pointed here, and its status is returned.

    \b
    Examples:
      inspector serve run.jsonl --speed 0 -- pytest
      inspector serve run.jsonl --cut-after 12
    """
    import asyncio

    from inspector.cli.program import Program
    from inspector.net import pointing
    from inspector.net.faults import Faults
    from inspector.net.replay import Replay, offers_in
    from inspector.net.server import listening
    from inspector.stream.loading import check_number

    offers = []
    for name in files:
        with common.about(name):
            source = common.open_input(name)
            wanted = exchange and check_number(source, exchange)
            offers += [o for o in offers_in(source, Path(name).name) if wanted in (None, o.number)]
    # Only a terminal gets the log: an unread pipe would fill up, and hold the answers up.
    is_logged = sys.stderr.isatty() and not program
    log = (lambda line: click.echo(visible(line), err=True)) if is_logged else None
    replay = Replay(offers, speed, Faults(**faults), log)
    port = port_for(port, _DEFAULT_PORT, program)

    async def serve(certificate: Certificate) -> int:
        async with listening(replay.handle, host, port, certificate.path) as url:
            if not program:
                dialects = {offer.dialect for offer in offers}
                variables = pointing.variables_for_replay(url, dialects) | certificate.variables
                await _until_stopped(f"{plural(len(offers), 'exchange')} at {url}", variables)
                return 0
            running = Program(program, pointing.variables_for_replay(url) | certificate.variables)
            return await asyncio.to_thread(running.wait)

    with certificate_for(host, wanted=tls) as certificate:
        raise click.exceptions.Exit(asyncio.run(serve(certificate)))


async def _until_stopped(what: str, variables: dict[str, str]) -> None:
    import asyncio

    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    click.echo("\n".join([f"Serving {what} (Ctrl-C stops)", *common.exports(variables)]))
    await stopped.wait()
