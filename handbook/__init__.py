"""Documents to passages to a versioned Chroma index, and search.

Private: nothing in this package is a supported Python API (see docs/compatibility.md).
"""

__all__: list[str] = []
