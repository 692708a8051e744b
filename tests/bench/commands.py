"""The command line: its start, and how importers grow with their input."""

import gzip
import json
import subprocess
import sys
import tracemalloc

import yaml

import inspector
from tests.bench import inputs
from tests.bench.measuring import INSPECTOR, Result, best, seconds


def check_start(folder):
    ours = [INSPECTOR, "check", inputs.recording(folder, 20)]
    floor = [sys.executable, "-c", "import click, msgspec"]

    def run(command):
        return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    times = map(min, zip(*((run(ours), run(floor)) for _ in range(30)), strict=True))
    yield Result("`check` on a small file", next(times), "import click, msgspec", next(times), 2)


def as_saved(events):
    frames = inputs.frames(events)
    body = b"".join(frames)
    head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
    chunked = b"".join(b"%x\r\n%s\r\n" % (len(frame), frame) for frame in [*frames, b""])
    request = {"method": "POST", "url": "http://localhost/v1/messages"}
    content = {"mimeType": "text/event-stream", "text": body.decode()}
    entry = {"request": request, "response": {"status": 200, "content": content}}
    tape = {"request": request, "response": {"body": {"string": body.decode()}}}

    def dump(kind, data):
        rows = (
            b"%04x: %s \n" % (at, data[at : at + 16].hex(" ").encode())
            for at in range(0, len(data), 16)
        )
        return b"%s, %d bytes (0x%x)\n%s" % (kind, len(data), len(data), b"".join(rows))

    trace = dump(b"=> Send header", b"POST /v1/messages HTTP/1.1\r\n\r\n")
    trace += dump(b"<= Recv header", head) + b"".join(dump(b"<= Recv data", f) for f in frames)
    return {
        "gzip": gzip.compress(body),
        "paste": body.replace(b"\n\n", b"\n \n"),
        "curl --raw -i": head + b"transfer-encoding: chunked\r\n\r\n" + chunked,
        "curl --trace": trace,
        "ts": b"".join(
            b"%.3f %s" % (1e9 + at / 300, line) for at, line in enumerate(body.splitlines(True))
        ),
        "HAR": json.dumps({"log": {"entries": [entry]}}).encode(),
        "cassette": yaml.dump({"interactions": [tape]}, Dumper=yaml.CSafeDumper).encode(),
        "event log": b"".join(frame.partition(b"data: ")[2][:-1] for frame in frames),
    }


def importer_growth(folder):
    def cost(data):
        time = best(lambda: inspector.check(data), 3)
        tracemalloc.start()
        assert inspector.check(data).ok
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return time, peak / 1e6

    usual, tenfold = as_saved(5000), as_saved(50_000)
    for name in usual:
        (time, peak), (more_time, more_peak) = cost(usual[name]), cost(tenfold[name])
        yield Result(f"Import {name}, 50k events", more_time, "5k", time, 13)
        yield Result(f"Import {name}, 50k events: memory", more_peak, "5k", peak, 13, "MB")
