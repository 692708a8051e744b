"""An Anthropic Messages stream on standard input, its message as JSON on standard output."""

import json
import sys
from collections.abc import Iterator
from typing import Any

Object = dict[str, Any]


def events(body: bytes) -> Iterator[Object]:
    data: list[bytes] = []
    # Split as bytes: str.splitlines() would also split at U+2028, which is ordinary data.
    for line in body.splitlines():
        name, _, value = line.partition(b":")
        if not line and data:
            yield json.loads(b"\n".join(data))
            data = []
        elif name == b"data":
            data.append(value.removeprefix(b" "))
    # An event that never got its blank line is dropped.


def add(block: Object, delta: Object, fragments: list[str]) -> None:
    match delta["type"]:
        case "text_delta":
            block["text"] += delta["text"]
        case "thinking_delta":
            block["thinking"] += delta["thinking"]
        case "signature_delta":
            block["signature"] = delta["signature"]
        case "citations_delta":
            block["citations"] = [*(block.get("citations") or []), delta["citation"]]
        case "input_json_delta":
            fragments.append(delta["partial_json"])


def close(block: Object, text: str) -> None:
    try:
        if text:
            block["input"] = json.loads(text)
    except ValueError:
        del block["input"]
        block["partial_json"] = text


def assemble(body: bytes) -> Object:
    message: Object = {}
    blocks: dict[int, Object] = {}
    buffers: dict[int, list[str]] = {}
    stopped: set[int] = set()
    for event in events(body):
        index = event.get("index", -1)
        match event["type"]:
            case "message_start":
                message = event["message"]
            case "content_block_start":
                blocks[index], buffers[index] = event["content_block"], []
                if blocks[index]["type"] == "fallback":
                    message["model"] = blocks[index]["to"]["model"]
            case "content_block_delta":
                add(blocks[index], event["delta"], buffers[index])
            case "content_block_stop":
                close(blocks[index], "".join(buffers[index]))
                stopped.add(index)
            case "message_delta":
                message |= event["delta"]
                message["usage"] |= {k: v for k, v in event["usage"].items() if v is not None}
            case "error":
                message["error"] = event["error"]
    return message | {"content": [blocks[index] for index in sorted(stopped)]}


if __name__ == "__main__":
    print(json.dumps(assemble(sys.stdin.buffer.read())))
