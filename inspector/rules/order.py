"""Faults against a dialect's grammar."""

from functools import partial

from inspector.rules.rule import Rule

_rule = partial(Rule, "order")

STARTS_MID_STREAM = _rule(
    "starts-mid-stream",
    "broken",
    what="The stream does not begin with its opening event.",
    why="The opening event carries the message's id, model and input tokens. SDKs raise "
    "without it.",
    example="event: content_block_delta   <- the first event",
    fix="If this is an excerpt, capture from the first byte. If not, find what drops the "
    "opening events.",
)

REPEATED_START = _rule(
    "repeated-start",
    "broken",
    what="The opening event comes a second time.",
    why="Clients either ignore it or start over. Two answers may have been spliced together.",
    example="event: message_start\nevent: message_start",
    fix="A gateway that retries must do so before it has passed on any event.",
)

DELTA_BEFORE_START = _rule(
    "delta-before-start",
    "broken",
    what="Content arrives for a block that was never opened.",
    why="Clients have nowhere to put it. They raise an index error or drop the content.",
    example="event: message_start\nevent: content_block_delta   <- no content_block_start",
    fix="Open each block before its first delta.",
)

DELTA_AFTER_STOP = _rule(
    "delta-after-stop",
    "broken",
    what="Content arrives for a block that was already closed.",
    why="A client may have parsed, run or stored the block by then. A signature no longer "
    "covers it.",
    example="content_block_stop  index 0\ncontent_block_delta index 0",
    fix="Open a new block, with the next index, for further content.",
)

INDEX_SKIPPED = _rule(
    "index-skipped",
    "broken",
    what="A block's index is not the next in line.",
    why="SDKs keep blocks in a list, so later deltas miss their block or land in another.",
    example="content_block_start index 0\ncontent_block_start index 2",
    fix="Count from 0 without gaps. A gateway that drops a block must renumber the rest.",
)

INDEX_REUSED = _rule(
    "index-reused",
    "broken",
    what="A new block or tool call takes an index that is already in use.",
    why="Clients merge the two, so one is lost or both are garbled.",
    example='tool_calls: [{"index":0,"id":"call_a"}]\ntool_calls: [{"index":0,"id":"call_b"}]',
    fix="Give each block and each tool call an index of its own.",
)

WRONG_DELTA_KIND = _rule(
    "wrong-delta-kind",
    "broken",
    what="A delta is of a kind that its block does not take.",
    why="SDKs drop it in silence.",
    example='content_block_start {"type":"text"}\ncontent_block_delta {"type":"thinking_delta"}',
    fix="Close the block and open one of the right type whenever the kind of content changes.",
)

UNMATCHED_STOP = _rule(
    "unmatched-stop",
    "broken",
    what="A block or the message is closed twice, or closed without having been opened.",
    why="Clients that act on a stop, by running a tool for instance, act twice or raise.",
    example="content_block_stop index 0\ncontent_block_stop index 0",
    fix="Send exactly one stop for each start.",
)

BLOCK_NEVER_STOPPED = _rule(
    "block-never-stopped",
    "broken",
    what="The message ends while a block is still open.",
    why="Clients parse tool input and finish rendering at a block's stop, which never comes.",
    example="content_block_delta index 0\nmessage_delta",
    fix="Close every block before ending the message.",
)

MISSING_STOP_REASON = _rule(
    "missing-stop-reason",
    "broken",
    what="The stream reaches its last event without saying why the model stopped.",
    why="A client cannot tell a whole answer from a truncated one, or know that tools should run.",
    example='data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":null}]}\n\ndata: [DONE]',
    fix="Send the stop reason before the closing event.",
)

CONTENT_AFTER_END = _rule(
    "content-after-end",
    "broken",
    what="Events follow the end of the message.",
    why="Clients have stopped reading by then, so this content reaches some of them and not "
    "others.",
    example="event: message_stop\nevent: content_block_delta",
    fix="Flush all content before the closing event, and send one message for each response.",
)

MISSING_FIELD = _rule(
    "missing-field",
    "broken",
    what="A required field is missing, or has the wrong type.",
    why="Typed clients reject the event. Untyped ones fail later, far from the cause.",
    example='data: {"type":"message_delta","delta":{}}   <- no usage',
    fix="Send each field that the vendor's schema requires.",
)

MISSING_TRAILER = _rule(
    "missing-trailer",
    "warning",
    what="The answer is whole, but the event that should follow it is missing: `[DONE]`, or "
    "`metadata`.",
    why="Clients that wait for it hang or report an error, and the usage may be lost.",
    example='data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n<end of body>',
    fix="Send the closing event before ending the body.",
)

SEQUENCE_GAP = _rule(
    "sequence-gap",
    "warning",
    what="A `sequence_number` is not one more than the last.",
    why="An event was dropped, repeated or moved, and resuming by number will go wrong.",
    example='"sequence_number":4\n"sequence_number":6',
    fix="Pass every event on in order, or renumber them.",
)

RESUMED_STREAM = _rule(
    "resumed-stream",
    "note",
    what="The stream picks up a background response part-way through.",
    why="That is legal, but the earlier events are in another exchange.",
    example="GET /v1/responses/resp_1?stream=true&starting_after=41",
    fix="Nothing to fix. Ask without `starting_after` to see it from the start.",
)

UNKNOWN_EVENT = _rule(
    "unknown-event",
    "note",
    what="An event, a delta or a stop reason is of a type that this version does not know.",
    why="Vendors add types without notice. It is kept and shown.",
    example="event: content_block_hint",
    fix="Nothing to fix, as long as your client ignores what it does not know.",
)
