"""Keys in an imported file are masked like those that we capture."""

from inspector import limits
from inspector.recording.exchange import Exchange
from inspector.recording.redaction import Redactor
from inspector.wire.encoding import EncodingError


def masked(exchange: Exchange) -> Exchange:
    """Masks in place, and returns the same exchange."""
    redactor = Redactor()
    if exchange.request:
        exchange.request = redactor.request(exchange.request)
    if exchange.response:
        exchange.response = redactor.response(exchange.response)
    if exchange.response and not exchange.response.succeeded and exchange.reads:
        try:
            body = exchange.body()
        except (EncodingError, limits.LimitError):
            return exchange
        exchange.reads, exchange.encoded = (
            [(exchange.reads[0][0], redactor.error_body(body))],
            False,
        )
    elif exchange.request and not exchange.encoded:
        exchange.reads = [(time, redactor.read(data)) for time, data in exchange.reads]
    return exchange
