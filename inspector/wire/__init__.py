"""Bytes to frames: SSE, AWS event-stream and JSON-array framing, and content encodings."""
