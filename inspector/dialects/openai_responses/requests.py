"""Request bodies of the Responses API."""

from inspector.dialects.prompts import Prompt, ToolResult, Turn, turns_of, without_empty
from inspector.wire.jsontext import Object, objects_at


def body(prompt: Prompt) -> Object:
    tools = [
        {"type": "function", "name": t.name, "description": t.description, "parameters": t.schema}
        for t in prompt.tools
    ]
    options = {
        "instructions": prompt.system,
        "max_output_tokens": prompt.max_tokens,
        "reasoning": prompt.thinking and {"effort": prompt.thinking, "summary": "auto"},
        "tools": [without_empty(tool) for tool in tools],
    }
    return {
        "model": prompt.model,
        "stream": True,
        **without_empty(options),
        "input": [{"role": turn.role, "content": turn.text} for turn in prompt.turns],
    }


def follow_up(body: Object, message: Object, results: list[ToolResult], text: str) -> Object:
    output = objects_at(message, "output")
    called = {item.get("call_id"): item.get("type") for item in output if "call_id" in item}
    items: list[Object] = [
        {
            "type": f"{called.get(result.call_id, 'function_call')}_output",
            "call_id": result.call_id,
            "output": result.output,
        }
        for result in results
    ]
    items += [{"role": "user", "content": text}] if text else []
    # A conversation that the server keeps already holds what was said.
    if body.get("conversation"):
        return body | {"input": items}
    return body | {"input": _input(body) + output + items}


def conversation(body: Object) -> list[Turn]:
    return turns_of(body.get("instructions"), _input(body))


def _input(body: Object) -> list[Object]:
    given = body.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects_at(given)
