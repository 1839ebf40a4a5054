"""What happens next: reads a message, runs the leave graph, asks the handbook.

Private: nothing in this package is a supported Python API (see docs/compatibility.md).
"""

__all__: list[str] = []
