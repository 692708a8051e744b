"""Request bodies of Chat Completions."""

from inspector.dialects.prompts import Prompt, ToolResult, Turn, turns_of, without_empty
from inspector.wire.jsontext import Object, dig, objects_at

# What servers take back. The last two carry the signatures of the models behind a gateway.
_REPLY_FIELDS = (
    "content",
    "refusal",
    "tool_calls",
    "reasoning_content",
    "reasoning_details",
    "thinking_blocks",
)


def body(prompt: Prompt) -> Object:
    turns = [Turn("system", prompt.system), *prompt.turns] if prompt.system else prompt.turns
    functions = [
        without_empty({"name": t.name, "description": t.description, "parameters": t.schema})
        for t in prompt.tools
    ]
    options = {
        "max_completion_tokens": prompt.max_tokens,
        "reasoning_effort": prompt.thinking,
        "tools": [{"type": "function", "function": function} for function in functions],
    }
    return {
        "model": prompt.model,
        "stream": True,
        "stream_options": {"include_usage": True},
        **without_empty(options),
        "messages": [{"role": turn.role, "content": turn.text} for turn in turns],
    }


def follow_up(body: Object, message: Object, results: list[ToolResult], text: str) -> Object:
    reply = without_empty(
        {key: dig(message, "choices", 0, "message", key) for key in _REPLY_FIELDS}
    )
    turns = [{"role": "assistant"} | reply] if reply else []
    turns += [{"role": "tool", "tool_call_id": r.call_id, "content": r.output} for r in results]
    turns += [{"role": "user", "content": text}] if text else []
    return body | {"messages": objects_at(body, "messages") + turns}


def conversation(body: Object) -> list[Turn]:
    return turns_of(None, objects_at(body, "messages"))
