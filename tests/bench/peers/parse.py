"""Run in the peers' environment: the best time of a peer over a body. Usage: PEER FILE RUNS"""

import json
import sys
import time
from pathlib import Path

import anthropic
import httpx
import httpx2
import httpx_sse

name, path, runs = sys.argv[1:]
body = Path(path).read_bytes()


def response(module):
    reads = (body[at : at + 65536] for at in range(0, len(body), 65536))
    return module.Response(200, headers={"content-type": "text/event-stream"}, content=reads)


def parse_only():
    for event in httpx_sse.EventSource(response(httpx)).iter_sse():
        json.loads(event.data)


def with_the_sdk():
    http = httpx2.Client(transport=httpx2.MockTransport(lambda _: response(httpx2)))
    client = anthropic.Anthropic(api_key="dummy", base_url="http://127.0.0.1", http_client=http)
    with client.messages.stream(model="m", max_tokens=1, messages=[]) as stream:
        stream.get_final_message()


times = []
for _ in range(int(runs)):
    start = time.perf_counter()
    {"httpx-sse": parse_only, "sdk": with_the_sdk}[name]()
    times.append(time.perf_counter() - start)
print(min(times))
