import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from inspector.cli import common
from inspector.cli.diagnostics import Diagnostics
from inspector.cli.telling import tell
from inspector.errors import InspectorError, NoStreamError
from inspector.rules import RULES
from inspector.stream.report import findings_of, report_on


def _rule_names(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> set[str]:
    names = {name.strip() for value in values for name in value.split(",")}
    if unknown := names - RULES.keys():
        raise click.BadParameter(f"there is no rule {min(unknown)}; `inspector explain` lists them")
    return names


@click.command("check")
@click.argument("files", nargs=-1, type=common.file_type, metavar="FILE...")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line, for each exchange.")
@click.option(
    "--ignore", multiple=True, metavar="RULE", callback=_rule_names, help="Leave this rule out."
)
@click.option("--strict", is_flag=True, help="Warnings fail too.")
@click.option(
    "--max-ttft",
    type=click.FloatRange(0),
    metavar="SECONDS",
    help="Fail if the first token is later, or its time is unknown.",
)
@common.exchange_option
@common.dialect_option
def command(
    files: tuple[str, ...],
    as_json: bool,
    ignore: set[str],
    strict: bool,
    max_ttft: float | None,
    exchange: int | None,
    dialect: str | None,
) -> None:
    """Say what is wrong with each stream, and where.

    Takes files, folders, and - for standard input. In a folder, files that hold no stream are
    passed over.

    \b
    Example:
      inspector check --strict --max-ttft 2 recordings/
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file or a folder, or pipe a stream in")
    diagnostics, verdicts, status = Diagnostics(), Counter[str](), 0
    for name, was_named in _expanded(files or ("-",)):
        try:
            with common.about(name):
                source = common.open_input(name)
                for stream in common.streams_of(source, name, exchange, dialect):
                    findings = findings_of(stream, ignore, max_ttft)
                    report = report_on(stream, name, findings)
                    warned = strict and any(each.severity == "warning" for each in findings)
                    status = max(status, warned or not report.ok)
                    if as_json:
                        common.write_json(report.as_json())
                    else:
                        label = f"{name} exchange {stream.number}" if source.numbers[1:] else name
                        text = diagnostics.render(stream, findings, report, label)
                        common.write("\n" * bool(verdicts) + text)
                    verdicts[report.verdict] += 1
        except InspectorError as error:
            is_foreign = not was_named and isinstance(error, NoStreamError)
            tell(f"{'passed over ' * is_foreign}{error}")
            status = status if is_foreign else 2
    if verdicts.total() > 1 and not as_json:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        common.write(f"\n{verdicts.total()} streams: {counts}")
    if not verdicts and status != 2:
        raise InspectorError("no stream was found")
    raise click.exceptions.Exit(int(status))


def _expanded(names: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    """Each file, and whether it was named or only found in a folder."""
    for name in names:
        if name == "-" or not Path(name).is_dir():
            yield name, True
            continue
        for path in sorted(Path(name).rglob("*")):
            if path.is_file() and not any(part[0] == "." for part in path.relative_to(name).parts):
                yield str(path), False
