"""Blocks as the Messages API returns them when it does not stream."""

from inspector.assembly import Block
from inspector.dialects.fold import with_input
from inspector.wire.jsontext import Object, objects_at

STOP_FIELDS = ("stop_reason", "stop_sequence", "stop_details")
# The types whose deltas we know. Any other block may take any delta, for all we can tell.
STREAMED_TYPES = ("text", "thinking", "tool_use", "server_tool_use", "mcp_tool_use", "compaction")


def build(envelope: Object, blocks: list[Block], *, complete_only: bool) -> Object:
    kept = [b for b in blocks if (b.complete if complete_only else not b.discarded)]
    message = {"type": "message", "role": "assistant"} | envelope
    message["content"] = [_content(block) for block in kept]
    last = blocks[-1] if blocks else None
    if last and last.discarded and last.type in STREAMED_TYPES and not complete_only:
        message["incomplete_content"] = [_incomplete(last)]
    return message


def _content(block: Block) -> Object:
    fields = block.fields()
    fields.pop("unknown_deltas", None)
    if "citations" in fields:
        fields["citations"] = objects_at(block.head, "citations") + fields["citations"]
    if "estimated_tokens" in fields:
        fields["estimated_tokens"] = sum(fields["estimated_tokens"])
    content = block.head | fields
    if block.holds_json:
        return with_input(content, block, "input")
    if block.type in ("text", "thinking"):
        content[block.type] = block.whole_text
    elif block.text.events and block.type != "compaction":
        content["text"] = block.whole_text
    return content


def _incomplete(block: Block) -> Object:
    dropped = ("id", "input", "signature")
    content = {key: value for key, value in _content(block).items() if key not in dropped}
    content["type"] = f"incomplete_{block.type}"
    if block.holds_json:
        content |= {"tool_use_id": block.call_id, "partial_json": block.whole_text}
    return content
