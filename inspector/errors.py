"""The exceptions that are meant for users."""


class InspectorError(Exception):
    """Something could not be read or done. The text names the cause and the next step."""


class NoStreamError(InspectorError):
    """The input is something other than a stream, as opposed to a stream that cannot be read."""
