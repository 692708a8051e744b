"""Checks of blocks and stop reasons that hold for every vendor."""

import re

from inspector.assembly import tool_input
from inspector.assembly.block import Block
from inspector.assembly.reporter import Reporter
from inspector.assembly.stops import Stop
from inspector.rules import Spot, content, framing, outcome
from inspector.text import plural, quote, shorten

# UTF-8 read as Latin-1 or Windows-1252: a lead byte, then as many continuation bytes as it needs.
_FOLLOWER = "[\x80-\xbf" + bytes(range(0x80, 0xA0)).decode("cp1252", "ignore") + "]"
GARBLED = re.compile(
    f"[ÂÃ]{_FOLLOWER}|(?:[Ä-Û]{_FOLLOWER}){{2}}|[à-ï]{_FOLLOWER}{{2}}(?<![\xa0»…”’]{{2}})"
    f"|ð{_FOLLOWER}{{3}}|\ufffd"
)


def closed_block(reporter: Reporter, block: Block) -> None:
    text = str(block.text)
    if text.isascii() or framing.INVALID_UTF8 in reporter.findings:
        return
    if found := GARBLED.search(text):
        cause = "a character that was lost" if found[0] == "\ufffd" else "UTF-8 read as Latin-1"
        reporter.report(
            framing.WRONG_ENCODING,
            f"block {block.number} holds {quote(found[0])}, which looks like {cause}",
            event=block.text.event_of(found.start()),
            block=block,
            spot=Spot(found[0]),
        )


def stop(reporter: Reporter, stop: Stop, detail: str, blocks: list[Block]) -> None:
    """Judge a stop reason against the blocks that came before it."""
    blocks = [block for block in blocks if not block.discarded]
    cut_short = stop.outcome not in ("done", "tool", "neutral")
    cut = [block for block in blocks[-1:] if cut_short and tool_input.is_unfinished(block)]
    for block in cut:
        block.invalid = True
    # Under a refusal or a filter, input that breaks off is not the stream's fault either.
    tool_input.judge(reporter, [block for block in blocks if block not in cut])
    spot = Spot(stop.reason)
    said = quote(stop.reason) + (f" ({shorten(detail, 200)})" if detail else "")
    shown = sum(len(str(block.text)) for block in blocks if block.kind == "text")
    after = f", after {plural(shown, 'character')} of text had been sent" if shown else ""
    match stop.outcome:
        case "truncated" if cut:
            message = f"{said} cut the input of {tool_input.describe(cut[0])} short"
            reporter.report(content.TRUNCATED_TOOL_INPUT, message, block=cut[0], spot=spot)
        case "truncated":
            reporter.report(outcome.TRUNCATED, f"the answer was cut short by {said}", spot=spot)
        case "refused":
            reporter.report(outcome.REFUSAL, f"the model stopped with {said}{after}", spot=spot)
        case "filtered":
            reporter.report(outcome.FILTERED, f"a filter fired with {said}{after}", spot=spot)
        case "abnormal":
            reporter.report(outcome.ABNORMAL_STOP, f"the model stopped with {said}", spot=spot)
        case _:
            _ordinary_stop(reporter, stop, blocks)


def _ordinary_stop(reporter: Reporter, stop: Stop, blocks: list[Block]) -> None:
    for block in blocks:
        if block.kind == "refusal":
            message = f"the model refused: {shorten(str(block.text), 200)}"
            reporter.report(outcome.REFUSAL, message, event=block.opened, block=block)
    calls = [block for block in blocks if block.kind == "tool"]
    if stop.outcome == "done" and calls:
        message = f"the stop reason is {quote(stop.reason)}, but {calls[0].title} was called"
    elif stop.outcome == "tool" and blocks and all(b.kind in ("text", "thinking") for b in blocks):
        message = f"the stop reason is {quote(stop.reason)}, but no tool was called"
    else:
        return
    reporter.report(content.STOP_REASON_MISMATCH, message, spot=Spot(stop.reason), since=0)


def named_call(reporter: Reporter, block: Block, *, needs_id: bool = True) -> None:
    lacks = ["name"] * (not block.name) + ["id"] * (needs_id and not block.call_id)
    if lacks:
        message = f"the tool call in block {block.number} has no {' and no '.join(lacks)}"
        rule = content.ANONYMOUS_TOOL_CALL
        reporter.report(rule, message, event=block.opened, block=block, since=block.opened - 1)
