"""The errors that this package raises on purpose."""


class RecordError(Exception):
    """Input that the record won't take. The message names the cause and the cure."""
