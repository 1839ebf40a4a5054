"""What is embedded for each passage."""

import numpy as np

from handbook.embedding import Embedder
from handbook.passages import Passage
from handbook.store import Embedded


def embed(passage: Passage, embedder: Embedder) -> Embedded:
    # "It rolls over" says what it is about only together with its headings.
    texts = [f"{passage.heading}\n{passage.text}"]
    texts += [f"{passage.headings[-1]}: {sentence}" for sentence in passage.sentences]
    return Embedded(passage, np.array(embedder.vectors(texts), dtype=np.float16))
