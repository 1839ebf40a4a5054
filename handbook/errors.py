"""The one error that this package raises on purpose."""


class HandbookError(Exception):
    """Something that an admin can put right. The message names the cause and the cure."""
