"""Keeps the examples' vectors in the user's cache: computing them is half of the time that starting takes."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from handbook.embedding import LocalEmbeddings


def vectors_of(texts: Sequence[str], embedder: LocalEmbeddings) -> NDArray[np.float32]:
    """A cache that is stale, damaged or can't be written only costs time."""
    with suppress(OSError, RuntimeError):  # the second is for a user with no home folder
        digest, _, stored = _file().read_bytes().partition(b"\n")
        if digest == _digest(texts, stored):
            return np.frombuffer(stored, dtype=np.float32).reshape(len(texts), -1)
    vectors = np.stack([embedder.vector(text) for text in texts])
    with suppress(OSError, RuntimeError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(_digest(texts, vectors.tobytes()) + b"\n" + vectors.tobytes())
    return vectors


def _file() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hrdesk" / "example-vectors"


def _digest(texts: Sequence[str], vectors: bytes) -> bytes:
    """It covers the vectors too, so a file that another process is still writing is not believed."""
    return hashlib.sha256(repr((LocalEmbeddings.name, texts)).encode() + vectors).hexdigest().encode()
