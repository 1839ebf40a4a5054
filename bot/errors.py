"""The errors that this package raises on purpose."""


class SetupError(Exception):
    """A setting or a service is not as it must be. The message names the cause and the cure."""
