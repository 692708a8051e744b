"""Azure's content filters, which may speak of text that has already been sent."""

from inspector.assembly import Assembly
from inspector.assembly.usage import count_at
from inspector.dialects.openai_chat.choice import Choice
from inspector.wire.jsontext import Object, dig


def kind_of(payload: Object) -> str:
    """The kind of a chunk that brought neither content nor usage."""
    return "prompt_filter" if payload.get("prompt_filter_results") else "chunk"


def filtered_for(entry: Object) -> str:
    results = entry.get("content_filter_results")
    names = results if isinstance(results, dict) else {}
    return ", ".join(name for name in names if dig(results, name, "filtered") is True)


def annotate(assembly: Assembly, choice: Choice, entry: Object) -> str:
    offsets = entry.get("content_filter_offsets")
    start, end = count_at(offsets, "start_offset"), count_at(offsets, "end_offset")
    if start is not None and choice.text_offset is None:
        # Offsets count from the start of the prompt, so the first range begins at the answer.
        choice.text_offset = start
    if filtered_for(entry) and start is not None and end is not None:
        position = choice.text_offset or 0
        for block in (block for block in choice.texts if block.kind == "text"):
            length = block.text.length_at(assembly.event)
            if start < position + length and end > position:
                span = max(0, start - position), min(length, end - position)
                block.flagged.append((assembly.event, *span))
            position += length
    return "" if "delta" in entry else "filter_annotation"
