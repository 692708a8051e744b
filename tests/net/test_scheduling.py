import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

STATE = Path("/proc/self/sched")
SCRIPT = f"""
import os
from inspector.net.scheduling import ask_for_short_slices
before = os.nice(3)
ask_for_short_slices()
assert os.nice(0) == before
print(open("{STATE}").read())
"""


def has_custom_slices():
    version = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    known = os.uname().machine in ("x86_64", "aarch64") and version >= (6, 12)
    return known and STATE.exists() and "se.slice" in STATE.read_text()


@pytest.mark.skipif(not has_custom_slices(), reason="needs Linux 6.12 that shows its slices")
def test_the_slice_is_short_and_the_niceness_stays():
    state = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert re.search(r"se\.slice\s*:\s*(\d+)", state)[1] == "600000"
