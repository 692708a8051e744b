"""The time that `ts`, or curl's --trace-time, puts at the start of each line."""

import re
from itertools import accumulate, pairwise

from inspector.importers.lines import Line

_DAY = 24 * 3600
STAMP = re.compile(
    rb"\[?(?:(?:[A-Z][a-z]{2} [ \d]\d |\d{4}-\d\d-\d\d[T ])?(\d\d):(\d\d):(\d\d(?:[.,]\d+)?)"
    rb"(?:Z|[+-]\d\d:?\d\d)?|(\d{1,10}[.,]\d+|\d{10}))\]?(?: |$)"
)


def seconds_of(stamp: re.Match[bytes]) -> float:
    hours, minutes, seconds, plain = stamp.groups()
    fraction = float((plain or seconds).replace(b",", b"."))
    return fraction if plain else int(hours) * 3600 + int(minutes) * 60 + fraction


def elapsed(times: list[float]) -> list[float]:
    """Seconds since the first, also across midnight, and where `ts -i` gave each line its gap."""
    steps = [later - earlier for earlier, later in pairwise(times)]
    if any(-_DAY / 2 < step < 0 for step in steps) and max(times) < 3600:
        return list(accumulate(times[1:], initial=0.0))
    return list(
        accumulate((step % _DAY if step < -_DAY / 2 else step for step in steps), initial=0.0)
    )


def take_stamps(lines: list[Line]) -> bool:
    """Move each line's stamp into its `time`, if the lines have stamps."""
    sample = [line for line in lines[:200] if line.text]
    if 2 * sum(bool(STAMP.match(line.text)) for line in sample) <= len(sample):
        return False
    stamped = [(line, stamp) for line in lines if (stamp := STAMP.match(line.text))]
    for (line, stamp), time in zip(
        stamped, elapsed([seconds_of(s) for _, s in stamped]), strict=True
    ):
        line.text, line.time = line.text[stamp.end() :], round(time, 6)
    return True
