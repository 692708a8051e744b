import json
import shlex
import sys
from pathlib import Path

import pytest

from inspector.lessons import grader, reference_parser
from inspector.lessons.cases import CASES
from inspector.lessons.lesson import bundled_lessons
from tests.support.servers import run
from tests.support.streams import decode

REFERENCE = Path(reference_parser.__file__).read_text("utf-8")
PYTHON = f"{shlex.quote(sys.executable)} -I -S"

# For each trap: the reference parser with just that mistake, and the cases that hold the trap.
MISTAKES = [
    (
        'block["text"] += delta["text"]',
        'block["text"] = delta["text"]',
        {"plain", "crlf", "no-space", "multi-line-data"},
    ),
    ("body.splitlines()", 'body.split(b"\\n")[:-1]', {"crlf"}),
    ('value.removeprefix(b" ")', "value[1:]", {"no-space"}),
    ("if not line and data:", "if not line:", {"comments"}),
    ('json.loads(b"\\n".join(data))', "json.loads(data[-1])", {"multi-line-data"}),
    ("body.splitlines()", "map(str.encode, body.decode().splitlines())", {"line-separators"}),
    (
        "sys.stdin.buffer.read()",
        '"".join(r.decode(errors="replace") for r in iter(lambda: sys.stdin.buffer.read(4096), b"")).encode()',
        {"split-character"},
    ),
    (
        '            case "error":',
        '            case "message_hint":\n                raise KeyError\n            case "error":',
        {"unknown-types"},
    ),
    (
        'fragments.append(delta["partial_json"])',
        'fragments[:] = [delta["partial_json"]]',
        {"tool-fragments", "interleaved-tools"},
    ),
    (
        'event["delta"], buffers[index])',
        'event["delta"], buffers[max(buffers)])',
        {"interleaved-tools"},
    ),
    ("if text:", 'if block["type"].endswith("tool_use"):', {"empty-tool-input"}),
    ('del block["input"]', "pass", {"truncated-tool-input"}),
    ('block["signature"] = delta["signature"]', "pass", {"signature", "omitted-thinking"}),
    (
        "in sorted(stopped)]",
        'in sorted(stopped) if blocks[index].get("thinking") != ""]',
        {"omitted-thinking"},
    ),
    (
        "in sorted(stopped)]",
        'in sorted(stopped) if "tool_use_id" not in blocks[index]]',
        {"server-tool"},
    ),
    ('case "citations_delta":', 'case "nothing":', {"citations"}),
    ('== "fallback"', '== "nothing"', {"fallback"}),
    (
        '{k: v for k, v in event["usage"]',
        '{k: v + message["usage"][k] for k, v in event["usage"]',
        {"cumulative-usage"},
    ),
    ('message["error"] = event["error"]', "pass", {"error-event"}),
    ("in sorted(stopped)]", "in sorted(blocks)]", {"cut"}),
    ("body.splitlines()", '[*body.splitlines(), b""]', {"unterminated-event"}),
]


def command_for(source, tmp_path):
    (tmp_path / "parser.py").write_text(source, "utf-8")
    return f"{PYTHON} {shlex.quote(str(tmp_path / 'parser.py'))}"


def test_the_reference_parser_passes_with_the_standard_library_alone(tmp_path):
    done = run("learn", "--grade", command_for(run("learn", "--reference").out, tmp_path))
    assert (done.returncode, done.out.splitlines()[-1]) == (
        0,
        f"{len(CASES)} of {len(CASES)} cases pass",
    )


@pytest.mark.parametrize(("right", "wrong", "failing"), MISTAKES, ids=[min(m[2]) for m in MISTAKES])
def test_one_mistake_fails_just_the_cases_that_hold_its_trap(right, wrong, failing, tmp_path):
    assert right in REFERENCE
    command = command_for(REFERENCE.replace(right, wrong), tmp_path)
    assert {case.name for case in CASES if grader.problems_with(command, case)} == failing


def test_each_case_has_a_mistake_a_lesson_and_its_event():
    assert {case.name for case in CASES} == set().union(*(failing for *_, failing in MISTAKES))
    for case in CASES:
        assert case.lesson <= len(bundled_lessons()) and case.event <= len(decode(case.body).events)


def test_a_failure_names_the_trap_the_difference_the_lesson_and_the_event(tmp_path):
    done = run("learn", "--grade", command_for(REFERENCE.replace(*MISTAKES[17][:2]), tmp_path))
    assert done.returncode == 1
    for words in (
        "trap: Usage is a running total",
        "output_tokens: expected 9, got 15",
        "lesson 8",
        "event 6",
    ):
        assert words in done.out
    assert json.loads(run("assemble", "-", input=run("learn", "--case", "plain").stdout).out)["id"]


def test_a_crash_noise_and_a_hang_each_have_a_reason():
    assert grader.problems_with("echo oops >&2; exit 3", CASES[0]) == [
        "the parser exited with status 3",
        "oops",
    ]
    assert "not one JSON object" in grader.problems_with("echo hello", CASES[0])[0]
    with pytest.raises(grader.ParserHangsError, match="hangs"):
        grader.problems_with("sleep 30", CASES[0], time_limit=0.2)
