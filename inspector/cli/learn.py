import sys
from pathlib import Path

import click

from inspector.cli import common
from inspector.cli.diagnostics import Diagnostics
from inspector.errors import InspectorError
from inspector.lessons import lesson as lessons
from inspector.lessons import progress
from inspector.text import visible


@click.command("learn")
@click.argument("lesson", required=False)
@click.option("--list", "lists", is_flag=True, help="List the lessons, and how far you have got.")
@click.option("--grade", metavar="COMMAND", help="Test your parser: a stream in, its message out.")
@click.option("--case", metavar="NAME", help="Print the stream of one of the grader's cases.")
@click.option("--reference", is_flag=True, help="Print a short parser that passes.")
def command(
    lesson: str | None, lists: bool, grade: str | None, case: str | None, reference: bool
) -> None:
    """Take a guided lesson, by number, name or the path of a Markdown file.

    \b
    Examples:
      inspector learn 4
      inspector learn --grade 'python my_parser.py'
    """
    if reference:
        common.write(
            Path(lessons.__file__).with_name("reference_parser.py").read_text("utf-8"), end=""
        )
    elif case is not None:
        _print_case(case)
    elif grade is not None:
        raise click.exceptions.Exit(int(not _passes(grade)))
    elif lists or (lesson is None and not common.has_terminal()):
        known = progress.load()
        for number, each in enumerate(lessons.bundled_lessons(), 1):
            common.write(
                f"{number:>2}  {each.key:<22}{each.title:<40}{progress.words(known, each)}".rstrip()
            )
    else:
        chosen = lessons.find_lesson(lesson) if lesson else None
        if not common.has_terminal():
            raise InspectorError("a lesson needs a terminal")
        from inspector.tui import launch

        launch.learn(chosen)


def _print_case(name: str) -> None:
    from inspector.lessons.cases import CASES

    bodies = {case.name: case.body for case in CASES}
    if name not in bodies:
        raise InspectorError(f"there is no case {name!r}; use one of {', '.join(bodies)}")
    sys.stdout.buffer.write(bodies[name])


def _passes(parser: str) -> bool:
    from inspector.lessons.cases import CASES
    from inspector.lessons.grader import ParserHangsError, problems_with

    paint, titles, passed = (
        Diagnostics().paint,
        [each.title for each in lessons.bundled_lessons()],
        0,
    )
    for case in CASES:
        hangs = False
        try:
            problems = problems_with(parser, case)
        except ParserHangsError as error:
            problems, hangs = [str(error), "the remaining cases were not run"], True
        passed += not problems
        common.write(f"{paint('FAIL', 'error') if problems else paint('pass', 'ok')} {case.name}")
        if problems:
            lines = [f"trap: {case.trap}", *problems]
            lines.append(
                f"see lesson {case.lesson} ({titles[case.lesson - 1]}), and event {case.event} of:"
            )
            lines.append(f"  inspector learn --case {case.name} | inspector -")
            common.write("\n".join(f"     {visible(line)}" for line in lines))
        sys.stdout.flush()
        if hangs:
            break
    common.write(f"\n{passed} of {len(CASES)} cases pass")
    return passed == len(CASES)
