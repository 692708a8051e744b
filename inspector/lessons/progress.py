"""How far each lesson has been taken. Losing it must never stop a lesson."""

from contextlib import suppress
from pathlib import Path

import msgspec

from inspector.lessons.lesson import Lesson
from inspector.recording.folders import data_folder


def _path() -> Path:
    return data_folder() / "lessons.json"


def load() -> dict[str, int]:
    """For each lesson, the furthest step reached, counted from 0. One past the last means done."""
    try:
        return msgspec.json.decode(_path().read_bytes(), type=dict[str, int])
    except (OSError, msgspec.MsgspecError):
        return {}


def save(lesson: Lesson, step: int) -> None:
    known = load()
    known[lesson.key] = max(step, known.get(lesson.key, 0))
    with suppress(OSError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        _path().write_bytes(msgspec.json.encode(known))


def step_to_resume(lesson: Lesson) -> int:
    step = load().get(lesson.key, 0)
    return step if 0 <= step < len(lesson.steps) else 0


def words(known: dict[str, int], lesson: Lesson) -> str:
    step = known.get(lesson.key, 0)
    if step >= len(lesson.steps):
        return "done"
    return f"at step {step + 1} of {len(lesson.steps)}" if step > 0 else ""
