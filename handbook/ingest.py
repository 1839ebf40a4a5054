"""Fills a new index version from a source's files, embedding only those that are new."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress

import numpy as np

from handbook.embedding import LocalEmbeddings
from handbook.errors import UnreadableFile
from handbook.formats.readers import read_blocks
from handbook.passages import Passage, split_into_passages
from handbook.report import Unreadable
from handbook.sources import SourceFile
from handbook.store import Embedded, Store, Version

_READER_VERSION = 2  # raise it when the same bytes would give other passages or vectors
_MOST_PASSAGES_PER_FILE = 5000
_MOST_THREADS = 4

Progress = Callable[[int, int], None]  # files done, files in all


def ingest(
    store: Store,
    embedder: LocalEmbeddings,
    version: Version,
    files: list[SourceFile],
    progress: Progress | None,
) -> list[Unreadable]:
    store.reuse(version, _fingerprints(files, embedder))
    reused = store.fingerprints(version)
    unreadable = []
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as threads:
        for done, file in enumerate(files, 1):
            try:
                if file.path not in reused:
                    data = file.read()
                    embedded = _embedded(_passages(file.path, data), embedder, threads)
                    store.add(version, _fingerprint(file.path, data, embedder), embedded)
            except UnreadableFile as error:
                unreadable.append(Unreadable(file.path, str(error)))
            if progress:
                progress(done, len(files))
    return unreadable


def _fingerprints(files: list[SourceFile], embedder: LocalEmbeddings) -> list[str]:
    fingerprints = []
    for file in files:
        with suppress(UnreadableFile):  # reported when its turn comes
            fingerprints.append(_fingerprint(file.path, file.read(), embedder))
    return fingerprints


def _fingerprint(path: str, data: bytes, embedder: LocalEmbeddings) -> str:
    return hashlib.sha256(f"{_READER_VERSION}\0{embedder.name}\0{path}\0".encode() + data).hexdigest()


def _passages(path: str, data: bytes) -> list[Passage]:
    passages = split_into_passages(path, read_blocks(path, data))
    if not passages:
        raise UnreadableFile("it has no text besides headings and links")
    if len(passages) > _MOST_PASSAGES_PER_FILE:
        raise UnreadableFile(f"it is longer than {_MOST_PASSAGES_PER_FILE:,} passages; split it")
    return passages


def _embedded(passages: list[Passage], embedder: LocalEmbeddings, threads: Executor) -> list[Embedded]:
    def embed(passage: Passage) -> Embedded:
        # "It rolls over" says what it is about only together with its headings.
        texts = [f"{passage.heading}\n{passage.text}"]
        texts += [f"{passage.headings[-1]}: {sentence}" for sentence in passage.sentences]
        return Embedded(passage, np.array([embedder.vector(text) for text in texts], dtype=np.float16))

    return list(threads.map(embed, passages))
