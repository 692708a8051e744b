"""Request bodies of Converse. The model is named in the URL."""

from inspector.dialects.anthropic import requests as claude
from inspector.dialects.prompts import Prompt, ToolResult, Turn, turns_of, without_empty
from inspector.wire.jsontext import Object, objects_at


def body(prompt: Prompt) -> Object:
    specs = [
        {"name": t.name, "description": t.description, "inputSchema": {"json": t.schema}}
        for t in prompt.tools
    ]
    thinking = _thinking(prompt)
    limit = claude.token_limit(prompt) if "thinking" in thinking else prompt.max_tokens
    options = {
        "system": prompt.system and [{"text": prompt.system}],
        "inferenceConfig": limit and {"maxTokens": limit},
        "toolConfig": specs and {"tools": [{"toolSpec": without_empty(spec)} for spec in specs]},
        "additionalModelRequestFields": thinking,
    }
    messages = [{"role": turn.role, "content": [{"text": turn.text}]} for turn in prompt.turns]
    return without_empty(options) | {"messages": messages}


def follow_up(body: Object, message: Object, results: list[ToolResult], text: str) -> Object:
    blocks = objects_at(message, "output", "message", "content")
    answer: list[Object] = [
        {"toolResult": {"toolUseId": result.call_id, "content": [{"text": result.output}]}}
        for result in results
    ]
    turns = [
        {"role": "assistant", "content": [block for block in blocks if block.get("text") != ""]},
        {"role": "user", "content": answer + ([{"text": text}] if text else [])},
    ]
    return body | {"messages": objects_at(body, "messages") + [t for t in turns if t["content"]]}


def conversation(body: Object) -> list[Turn]:
    return turns_of(body.get("system"), objects_at(body, "messages"))


def _thinking(prompt: Prompt) -> Object:
    """Converse has no field for thinking, so each family of models takes its own."""
    if not prompt.thinking or "claude" in prompt.model:
        return claude.thinking_fields(prompt)
    if "nova" in prompt.model:
        return {"reasoningConfig": {"type": "enabled", "maxReasoningEffort": prompt.thinking}}
    return {"reasoning_effort": prompt.thinking}
