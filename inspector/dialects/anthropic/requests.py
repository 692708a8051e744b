"""Request bodies of the Messages API."""

import re

from inspector.dialects.prompts import (
    DEFAULT_MAX_TOKENS,
    THINKING_BUDGETS,
    Prompt,
    ToolResult,
    Turn,
    turns_of,
    without_empty,
)
from inspector.wire.jsontext import Object, objects_at

VERSION = "2026-10-21"
# Up to Claude 4.5, thinking takes a budget. Later models take an effort.
_TAKES_BUDGET = re.compile(r"claude-3|claude-\w+-4(-[0-5])?(?!-?\d\b)")


def thinking_fields(prompt: Prompt) -> Object:
    if not prompt.thinking:
        return {}
    if _TAKES_BUDGET.search(prompt.model):
        return {"thinking": {"type": "enabled", "budget_tokens": THINKING_BUDGETS[prompt.thinking]}}
    return {
        "thinking": {"type": "adaptive", "display": "summarized"},
        "output_config": {"effort": prompt.thinking},
    }


def token_limit(prompt: Prompt) -> int:
    return prompt.max_tokens or DEFAULT_MAX_TOKENS + THINKING_BUDGETS.get(prompt.thinking, 0)


def body(prompt: Prompt) -> Object:
    tools = [
        without_empty({"name": t.name, "description": t.description, "input_schema": t.schema})
        for t in prompt.tools
    ]
    return {
        "model": prompt.model,
        "max_tokens": token_limit(prompt),
        "stream": True,
        **without_empty({"system": prompt.system, "tools": tools}),
        **thinking_fields(prompt),
        "messages": [{"role": turn.role, "content": turn.text} for turn in prompt.turns],
    }


def follow_up(body: Object, message: Object, results: list[ToolResult], text: str) -> Object:
    # The API rejects empty text blocks, though it streams them.
    reply = [block for block in objects_at(message, "content") if block.get("text") != ""]
    answer: list[Object] = [
        {"type": "tool_result", "tool_use_id": result.call_id, "content": result.output}
        for result in results
    ]
    answer += [{"type": "text", "text": text}] if text else []
    turns = [{"role": "assistant", "content": reply}, {"role": "user", "content": answer}]
    return body | {"messages": objects_at(body, "messages") + [t for t in turns if t["content"]]}


def conversation(body: Object) -> list[Turn]:
    return turns_of(body.get("system"), objects_at(body, "messages"))
