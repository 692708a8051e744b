"""Writing exchanges out: as a bare body, a recording, HAR or a curl command."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector import limits
from inspector.errors import InspectorError
from inspector.exporters.anonymize import anonymized
from inspector.exporters.curl import curl_command
from inspector.exporters.har import encode_har
from inspector.importers.masking import masked
from inspector.recording.exchange import Exchange
from inspector.recording.source import Source
from inspector.recording.writer import encode_recording
from inspector.wire.encoding import EncodingError

SUFFIXES = {"recording": ".jsonl", "body": ".sse", "har": ".har", "curl": ".sh"}


def format_for(path: Path | None) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in (".eventstream", ".txt"):
        return "body"
    return next((name for name, known in SUFFIXES.items() if known == suffix), "recording")


def export(source: Source, numbers: list[int], format: str, *, anonymize: bool) -> Iterator[bytes]:
    """Raises InspectorError, at any point."""
    if format in ("body", "curl") and len(numbers) != 1:
        raise InspectorError(f"a {format} export holds one exchange; pick it with --exchange")
    # Masked again, since another program may have written the recording.
    exchanges: Iterable[Exchange] = (masked(source.exchange(number)) for number in numbers)
    if anonymize:
        exchanges = (anonymized(exchange) for exchange in exchanges)
    try:
        if format == "recording":
            yield from encode_recording(exchanges, source.origin, source.started)
        elif format == "har":
            yield from encode_har(exchanges, source.origin, source.started)
        else:
            (exchange,) = exchanges
            yield exchange.body() if format == "body" else curl_command(exchange.request).encode()
    except (EncodingError, limits.LimitError) as error:
        raise InspectorError(f"{error}; only a plain recording can hold it") from None
