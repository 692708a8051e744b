"""Results, timing, and the peers' own environments."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
INSPECTOR = str(Path(sys.executable).with_name("inspector"))
# Apart from the product and from each other, since their pins conflict.
PEERS = {
    "sdk": ["httpx-sse", "httpx", "anthropic"],
    "toolong": ["toolong"],
    "mitmproxy": ["mitmproxy"],
}


@dataclass
class Result:
    work: str
    ours: float
    peer_name: str
    peer: float
    # The most that ours may be, as a multiple of the peer's.
    most: float | None
    unit: str = "ms"

    def __str__(self):
        ratio = self.ours / self.peer
        goal = "" if self.most is None else f"≤ {self.most:g}"
        verdict = "" if self.most is None else "met" if ratio <= self.most else "MISSED"
        ours, peer = (self._figure(value) for value in (self.ours, self.peer))
        cells = (self.work, ours, f"{self.peer_name} {peer}", f"{ratio:.3g}", goal, verdict)
        return f"| {' | '.join(cells)} |"

    def _figure(self, value):
        value *= 1000 if self.unit == "ms" else 1
        return f"{value:,.0f} {self.unit}" if value >= 20 else f"{value:.1f} {self.unit}"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(work, runs=5):
    return min(seconds(work) for _ in range(runs))


def peer(name, program="python"):
    folder = platformdirs.user_cache_path("inspector-bench") / name
    if not (folder / "installed").exists():
        print(f"installing {name} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip = [folder / "bin" / "pip", "install", "-q", *PEERS[name]]
        subprocess.run(pip, check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    return str(folder / "bin" / program)


def environment(folder):
    own = {"INSPECTOR_DATA_DIR": str(folder / "data"), "INSPECTOR_CONFIG": str(folder / "none")}
    return os.environ | own | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}


def process_status(pid, field):
    """A figure from /proc, in MB."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
