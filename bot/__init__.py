"""The outside: Slack, the job queue, the command line and the sandbox.

Private: nothing in this package is a supported Python API (see docs/compatibility.md).
"""

__all__: list[str] = []
