"""Faults in what the blocks hold."""

from functools import partial

from inspector.rules.rule import Rule

_rule = partial(Rule, "content")

INVALID_TOOL_INPUT = _rule(
    "invalid-tool-input",
    "broken",
    what="The fragments of a tool's input do not join into a JSON object.",
    why="The call cannot be run. Lenient SDKs hand over a part of the input as if it were "
    "the whole.",
    example='{"city": "Oslo" "days": 3}',
    fix="Do not run the tool; return an error result so that the model tries again. Behind "
    "a gateway, compare with a direct capture.",
)

TOOL_INPUT_REPEATED = _rule(
    "tool-input-repeated",
    "broken",
    what="A tool's input, or a part of it, was sent twice.",
    why="Clients append fragments, so the copies join into text that is not JSON.",
    example='{"city":"Oslo"}{"city":"Oslo"}',
    fix="Send only what is new in each fragment, and do not repeat the whole at the end.",
)

TOOL_INPUTS_MIXED = _rule(
    "tool-inputs-mixed",
    "broken",
    what="Fragments of one tool call went to another.",
    why="Neither call can be parsed, or one runs with no arguments.",
    example='call 0: {"city":{"zone":"CET"}\ncall 1: "Oslo"}',
    fix="Keep one buffer for each call, and label each fragment with its own call's index.",
)

TRUNCATED_TOOL_INPUT = _rule(
    "truncated-tool-input",
    "failed",
    what="A token limit was reached inside a tool's input.",
    why="The input is unfinished, yet lenient SDKs show it as `{}` or as whole, with "
    "arguments missing.",
    example='{"path": "notes.md", "body": "It grows on the nor',
    fix="Do not run the tool. Raise the token limit and send the request again.",
)

ANONYMOUS_TOOL_CALL = _rule(
    "anonymous-tool-call",
    "broken",
    what="A tool call has no name or no id.",
    why="Without a name it cannot be run. Without an id its result cannot be sent back.",
    example='tool_calls: [{"index":0,"function":{"arguments":"{}"}}]',
    fix="Send the id and the name with the first piece of each call.",
)

UNSIGNED_THINKING = _rule(
    "unsigned-thinking",
    "warning",
    what="A thinking block closes without a signature.",
    why="Anthropic rejects the block when it is sent back, which a tool loop must do.",
    example='thinking_delta "Six rows of seven."\ncontent_block_stop',
    fix="Pass the `signature_delta` on unchanged.",
)

STOP_REASON_MISMATCH = _rule(
    "stop-reason-mismatch",
    "warning",
    what="The stop reason contradicts the blocks.",
    why="Agent loops go by the stop reason. They skip a tool that was called, or wait for "
    "one that was not.",
    example='content_block_start {"type":"tool_use"}\nmessage_delta {"stop_reason":"end_turn"}',
    fix="Report a tool stop when, and only when, the message calls a tool.",
)

DELTAS_DIFFER = _rule(
    "deltas-differ",
    "broken",
    what="The deltas do not add up to the final value that the stream repeats.",
    why="What the user watched differs from what the program stores.",
    example='delta {"seats":2}\ndone  {"seats":12}',
    fix="Find what drops or rewrites deltas. Until then, trust the final value.",
)
