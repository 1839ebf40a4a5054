"""The errors that this package raises on purpose."""


class HandbookError(Exception):
    """Something that an admin can put right. The message names the cause and the cure."""


class UnreadableFile(Exception):
    """One file cannot be indexed. The message is the cause; it goes into the report, never to a caller."""
