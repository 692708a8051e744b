"""Choosing the framing from a body's first bytes, since Content-Type may be wrong or absent."""

from inspector.wire.array import ArrayFramer
from inspector.wire.aws import AwsFramer, looks_like_aws
from inspector.wire.frames import Framer
from inspector.wire.sse import SseFramer


def framer_for(head: bytes) -> Framer | None:
    """None while the bytes so far cannot tell."""
    if looks_like_aws(head):
        return AwsFramer()
    opening = b"".join(head[:1024].split())
    if opening in (b"", b"[") and len(head) < 1024:
        return None
    return ArrayFramer() if opening.startswith(b"[{") else SseFramer()
