"""Every command and every slow-looking action, on inputs of unusual shape."""

import subprocess
import sys
import time

from tests.bench import inputs
from tests.bench.measuring import INSPECTOR, Result, environment, seconds
from tests.bench.screen import END, HOME, LEFT
from tests.support.terminal import Terminal

ESCAPE = "\x1b"
ACTIONS = {
    "step": [LEFT] * 4,
    "seek": [HOME, END, "[", "]"],
    "search": ["/", "zebra\r"],
    "filter": ["f", "delta\r", "f", "\x7f\r"],
    "fold": ["o", "o"],
    "wire": ["i", "w", "w", "i"],
    "maximise": ["3", "z", "z", "2"],
    "detail": [LEFT, LEFT, LEFT, "\r", ESCAPE],
    "explain": ["x", ESCAPE],
    "play": [END, "++++", " ", "", "", " "],
    "findings": ["!", ESCAPE, "?", ESCAPE],
    "copy": [HOME, "]", "]", "y", "Y", "\x19"],
    "block": ["3", END, "\r", ESCAPE, "2"],
    "resize": [(90, 30), (160, 50)],
}
# Runs the product with a task that notes each time the UI's loop was held up.
WATCHED = """
import asyncio, sys, time
from inspector.cli import main
from inspector.tui.app import InspectorApp

async def watch(log=open(sys.argv.pop(), "w", buffering=1)):
    while True:
        start = time.monotonic()
        await asyncio.sleep(0.005)
        print(start, time.monotonic() - start - 0.005, file=log)

InspectorApp.on_ready = lambda app: app.run_worker(watch()) and None
main()
"""


def commands(folder):
    def run(*arguments):
        return seconds(lambda: subprocess.run([INSPECTOR, *arguments], stdout=subprocess.DEVNULL))

    many = ("1,000 exchanges", inputs.agent_session(folder, 1000, 20_000), 0)
    for name, path, _ in (*inputs.awkward(folder), many):
        check = run("check", path)
        for command in (
            ["assemble"],
            ["events"],
            ["events", "--json"],
            ["export", "--as", "har"],
            ["export", "--anonymize"],
            ["diff", path],
        ):
            shown = " ".join(word for word in command if word != path)
            yield Result(f"`{shown}`, {name}", run(*command, path), "`check`", check, None)


def press(terminal, keys):
    for key in keys:
        terminal.type(key) if isinstance(key, str) else terminal.resize(*key)
        terminal.settle(0.3, most=1.5)


def actions(folder):
    many = ("1,000 exchanges", inputs.agent_session(folder, 1000), None)
    for name, path, count in (*inputs.awkward(folder), many):
        log, began = folder / "held-up.log", {"load": 0}
        with Terminal([sys.executable, "-c", WATCHED, path, log], environment(folder)) as terminal:
            terminal.wait_for(f"event {count}/{count}" if count else "1,000 exchanges")
            terminal.settle(1.5)
            opening = {} if count else {"open": [END, "\r"], "conversation": ["v", END, ESCAPE]}
            for action, keys in (opening | ACTIONS).items():
                began[action] = time.monotonic()
                press(terminal, keys)
            began["export"] = time.monotonic()
            press(terminal, ["\x13"])
            terminal.time_of(f"{folder / name}.jsonl\r", "Saved")
            began["diff"] = time.monotonic()
            press(terminal, ["\x10", "Compare", "\r"])
            terminal.time_of(f"{path}\r", "Differences")
            press(terminal, [LEFT])
            assert terminal.process.poll() is None
        holds = [tuple(map(float, line.split())) for line in log.read_text().splitlines()[:-1]]
        start, longest = max(holds, key=lambda hold: hold[1])
        action = [each for each, at in began.items() if at <= start + longest][-1]
        yield Result(f"Longest freeze, {name} ({action})", longest, "limit", 0.1, 1)
