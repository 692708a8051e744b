"""Request bodies of generateContent. The model is named in the URL."""

from inspector.dialects.prompts import (
    THINKING_BUDGETS,
    Prompt,
    ToolResult,
    Turn,
    turns_of,
    without_empty,
)
from inspector.wire.jsontext import Object, dig, objects_at


def body(prompt: Prompt) -> Object:
    functions: list[Object] = [
        {"name": t.name, "description": t.description, "parametersJsonSchema": t.schema}
        for t in prompt.tools
    ]
    settings = {"maxOutputTokens": prompt.max_tokens, "thinkingConfig": _thinking(prompt)}
    options = {
        "systemInstruction": prompt.system and _content("user", prompt.system),
        "tools": functions and [{"functionDeclarations": list(map(without_empty, functions))}],
        "generationConfig": without_empty(settings),
    }
    contents = [_content(turn.role, turn.text) for turn in prompt.turns]
    return without_empty(options) | {"contents": contents}


def follow_up(body: Object, message: Object, results: list[ToolResult], text: str) -> Object:
    answers = [
        without_empty({"id": r.call_id, "name": r.name, "response": {"output": r.output}})
        for r in results
    ]
    parts: list[Object] = [{"functionResponse": answer} for answer in answers]
    reply = objects_at(message, "candidates", 0, "content", "parts")
    turns = [
        {"role": "model", "parts": [part for part in reply if part != {"text": ""}]},
        {"role": "user", "parts": parts + ([{"text": text}] if text else [])},
    ]
    return body | {"contents": objects_at(body, "contents") + [t for t in turns if t["parts"]]}


def conversation(body: Object) -> list[Turn]:
    return turns_of(dig(body, "systemInstruction", "parts"), objects_at(body, "contents"), "parts")


def _content(role: str, text: str) -> Object:
    return {"role": "model" if role == "assistant" else role, "parts": [{"text": text}]}


def _thinking(prompt: Prompt) -> Object:
    if not prompt.thinking:
        return {}
    if "gemini-2" in prompt.model:
        return {"includeThoughts": True, "thinkingBudget": THINKING_BUDGETS[prompt.thinking]}
    return {"includeThoughts": True, "thinkingLevel": prompt.thinking.upper()}
