"""What changed between two streams, in the vocabulary that all dialects share."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from os.path import commonprefix

from msgspec import Struct, structs

from inspector.assembly import Block
from inspector.stream.buffering import bursts_of
from inspector.stream.stream import Stream
from inspector.stream.timing import timing_of
from inspector.text import duration, number, plural, quote, shorten
from inspector.wire import jsontext
from inspector.wire.jsontext import Json

_SIGNATURES = ("signature", "thoughtSignature", "encrypted_content")
# These differ between any two responses, or only say how the body was carried.
_PASSING_HEADERS = ("date", "content-length", "connection", "keep-alive", "transfer-encoding")
_NOTABLE_SECONDS, _NOTABLE_SHARE = 0.02, 0.2


class Difference(Struct, frozen=True):
    # blocks, text, tool input, signature, citations, ending
    # ids, usage, events, headers, timing, findings
    area: str
    is_content: bool
    message: str
    a: Json = None
    b: Json = None
    event_a: int | None = None
    event_b: int | None = None


class Piece(Struct):
    """A block, or a run of text blocks: where one dialect parts text is not content."""

    blocks: list[Block]

    @property
    def first(self) -> Block:
        return self.blocks[0]

    @property
    def label(self) -> str:
        return f"{self.first.kind} {self.first.name}".strip()

    @property
    def text(self) -> str:
        return "".join(block.whole_text for block in self.blocks)

    @property
    def value(self) -> Json:
        """What is compared: parsed input for a call, the fields of a block without text."""
        block = self.first
        if block.holds_json and not block.invalid:
            return block.parsed or block.head.get("input") or {}
        if block.text.events or block.kind in ("text", "refusal"):
            return self.text
        return (
            block.head.get("data", "") if block.kind == "thinking" else block.head | block.fields()
        )

    @property
    def signature(self) -> str:
        holders = (block.head | block.fields() for block in self.blocks)
        return "".join(jsontext.text_at(holder, key) for holder in holders for key in _SIGNATURES)

    @property
    def citations(self) -> int:
        return sum(len(block.fields().get("citations", ())) for block in self.blocks)

    def event_of(self, position: int) -> int:
        for block in self.blocks:
            if position < (length := len(str(block.text))):
                return block.text.event_of(position)
            position -= length
        return self.blocks[-1].last_event


def pieces_of(stream: Stream) -> list[Piece]:
    pieces: list[Piece] = []
    for block in sorted(stream.assembly.blocks, key=lambda block: block.choice):
        last = pieces[-1].first if pieces else None
        joins = block.kind in ("text", "thinking") and last is not None
        if last and joins and (last.kind, last.choice) == (block.kind, block.choice):
            pieces[-1].blocks.append(block)
        elif not block.discarded and (block.kind != "text" or block.text.events or block.changes):
            pieces.append(Piece([block]))
    return pieces


def paired(a: Stream, b: Stream) -> list[tuple[Piece | None, Piece | None]]:
    """The pieces of both streams side by side, each with its counterpart if it has one."""
    ours, theirs = pieces_of(a), pieces_of(b)
    pairs: list[tuple[Piece | None, Piece | None]] = []
    for _, old, new in _aligned(ours, theirs, by_value=True):
        for tag, left, right in _aligned(old, new, by_value=False):
            same_kinds = [piece.first.kind for piece in left] == [
                piece.first.kind for piece in right
            ]
            if tag == "equal" or same_kinds:
                pairs += zip(left, right, strict=True)
            else:
                pairs += [*zip_longest(left, ()), *zip_longest((), right)]
    return pairs


def _aligned(
    ours: list[Piece], theirs: list[Piece], *, by_value: bool
) -> Iterator[tuple[str, list[Piece], list[Piece]]]:
    keys = [[(p.label, p.text if by_value else "") for p in side] for side in (ours, theirs)]
    if keys[0] == keys[1]:
        yield "equal", ours, theirs
        return
    for tag, a0, a1, b0, b1 in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        yield tag, ours[a0:a1], theirs[b0:b1]


def differences(a: Stream, b: Stream) -> list[Difference]:
    found = [each for left, right in paired(a, b) for each in _of_pieces(left, right)]
    found += [*_of_endings(a, b), *_of_usage(a, b), *_of_events(a, b)]
    return [*found, *_of_headers(a, b), *_of_timing(a, b), *_of_findings(a, b)]


def _of_pieces(a: Piece | None, b: Piece | None) -> Iterator[Difference]:
    if a is None or b is None:
        for piece in filter(None, (a, b)):
            message = f"{piece.label} (block {piece.first.number}) was {'lost' if a else 'added'}"
            events = a.first.opened if a else None, b.first.opened if b else None
            yield Difference("blocks", True, message, a and a.value, b and b.value, *events)
        return
    name, ends = f"{a.label} (block {a.first.number})", (a.first.last_event, b.first.last_event)
    if a.label != b.label:
        yield Difference("blocks", True, f"{name} became {b.label}", a.label, b.label, *ends)
    if a.value != b.value:
        at = len(commonprefix([a.text, b.text]))
        tail = len(commonprefix([a.text[at:][::-1], b.text[at:][::-1]]))
        old, new = a.text[at : len(a.text) - tail], b.text[at : len(b.text) - tail]
        change = f"{quote(old)} became {quote(new)}" if old and new else f"{quote(old or new)} was "
        change += "" if old and new else "lost" if old else "added"
        message = f"{name}, at character {at + 1}: {change}" if old or new else f"{name} changed"
        area = "tool input" if a.first.holds_json else "text"
        yield Difference(area, True, message, a.value, b.value, a.event_of(at), b.event_of(at))
    if a.signature != b.signature:
        how = "was lost" if not b.signature else "was added" if not a.signature else "changed"
        message = f"the signature of {name} {how}"
        yield Difference("signature", True, message, a.signature, b.signature, *ends)
    if a.citations != b.citations:
        message = f"{name} had {plural(a.citations, 'citation')} and has {b.citations}"
        yield Difference("citations", True, message, a.citations, b.citations, *ends)
    if a.first.call_id != b.first.call_id:
        yield _changed("ids", f"the id of {name}", a.first.call_id, b.first.call_id)


def _ending(stream: Stream, *, exactly: bool) -> tuple[str, str]:
    """How a stream ended: in its own words, and in ones that can be compared."""
    assembly = stream.assembly
    if assembly.failure:
        return f"error {assembly.failure.kind}".strip(), "error"
    if not len(stream.events) and stream.verdict != "ok":
        return "no stream", "error"
    last = {stop.choice: stop for stop in assembly.stops}.values()
    words = ", ".join(stop.reason for stop in last) or "no stop reason"
    if assembly.ended_at is None:
        return (f"{words}, then cut", "cut") if last else ("a cut", "cut")
    # Only some dialects have a word of their own for a stop that calls tools.
    plain = ("done", "tool", "neutral")
    return words, words if exactly else str(
        ["done" if s.outcome in plain else s.outcome for s in last]
    )


def _of_endings(a: Stream, b: Stream) -> Iterator[Difference]:
    (old, old_key), (new, new_key) = (_ending(s, exactly=a.dialect is b.dialect) for s in (a, b))
    if old_key != new_key:
        message = f"the stop reason: {old} became {new}"
        yield Difference("ending", True, message, old, new, len(a.events), len(b.events))
    unassembled = not any(each.assembly.blocks or each.assembly.stops for each in (a, b))
    if unassembled and a.message() != b.message():
        yield Difference("text", True, "the bodies differ")
    if a.model and b.model and a.model != b.model:
        yield _changed("ids", "the model", a.model, b.model)


def _of_usage(a: Stream, b: Stream) -> Iterator[Difference]:
    theirs = structs.asdict(b.usage)
    for name, old in structs.asdict(a.usage).items():
        # A count of 0 and no count say the same of the cache and of reasoning.
        if (old or 0) != (theirs[name] or 0):
            message = (
                f"{name.replace('_', ' ')} tokens: {number(old)} became {number(theirs[name])}"
            )
            yield Difference("usage", False, message, old, theirs[name])


def _outline(stream: Stream) -> list[str]:
    """The kinds of event in order, less the deltas of text, which may be cut anywhere."""
    kinds = stream.events.decoder.kinds
    blocks = (block for block in stream.assembly.blocks if block.text.events)
    carriers = {kinds[block.text.events[-1] - 1] for block in blocks}
    return [kind for kind in kinds if kind not in carriers]


def _of_events(a: Stream, b: Stream) -> Iterator[Difference]:
    if a.dialect is not b.dialect:
        yield _changed("events", "the dialect", a.dialect.name, b.dialect.name)
        return
    ours, theirs = _outline(a), _outline(b)
    old, new = Counter(ours), Counter(theirs)
    for kind in old | new:
        if change := new[kind] - old[kind]:
            message = f"{abs(change)} × {kind} {'added' if change > 0 else 'dropped'}"
            yield Difference("events", False, message, old[kind], new[kind])
    ours, theirs = ([kind for kind in side if old[kind] == new[kind]] for side in (ours, theirs))
    for left, right in zip(ours, theirs, strict=True):
        if left != right:
            yield Difference(
                "events", False, f"reordered: {right} now comes before {left}", left, right
            )
            break


def _of_headers(a: Stream, b: Stream) -> Iterator[Difference]:
    if not (a.response and b.response):
        return
    if a.response.status != b.response.status:
        changed = _changed("headers", "the status", a.response.status, b.response.status)
        yield structs.replace(changed, is_content=a.response.succeeded != b.response.succeeded)
    old, new = ({n.lower(): v for n, v in each.headers} for each in (a.response, b.response))
    names = [name for name in old | new if name not in _PASSING_HEADERS]
    for verb, ours, theirs in (("dropped", old, new), ("added", new, old)):
        if only := {name: ours[name] for name in names if name not in theirs}:
            sides = (only, None) if ours is old else (None, only)
            yield Difference("headers", False, f"{verb} {shorten(', '.join(only), 160)}", *sides)
    for name in names:
        if name in old and name in new and old[name] != new[name]:
            yield _changed("headers", name, old[name], new[name])


def _of_timing(a: Stream, b: Stream) -> Iterator[Difference]:
    ours, theirs = timing_of(a), timing_of(b)
    for name, old, new in (
        ("TTFT", ours.first_token, theirs.first_token),
        ("total", ours.total, theirs.total),
    ):
        if old and new and abs(new - old) > max(_NOTABLE_SECONDS, _NOTABLE_SHARE * old):
            message = f"{name}: {duration(old)} became {duration(new)}"
            yield Difference("timing", False, message, old, new)
    bursts = len(bursts_of(a)), len(bursts_of(b))
    if min(bursts) and max(bursts) >= 2 * min(bursts):
        message = f"it arrived in {plural(bursts[0], 'burst')}, and now in {bursts[1]}"
        yield Difference("timing", False, message, *bursts)


def _of_findings(a: Stream, b: Stream) -> Iterator[Difference]:
    old, new = (
        {f.rule.name: f for f in reversed(side.findings()) if f.severity != "note"}
        for side in (a, b)
    )
    for name in sorted(old.keys() - new.keys()):
        yield Difference("findings", False, f"{name} is gone", name, None, old[name].event)
    for name in sorted(new.keys() - old.keys()):
        message = f"{name} is new: {shorten(new[name].text, 200)}"
        yield Difference("findings", False, message, None, name, None, new[name].event)


def _changed(area: str, what: str, old: Json, new: Json) -> Difference:
    return Difference(area, False, f"{what}: {quote(str(old))} became {quote(str(new))}", old, new)
