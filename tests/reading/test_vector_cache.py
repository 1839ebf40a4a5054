import numpy as np
import pytest

from graph.reading.vector_cache import vectors_of


class Lengths:
    calls = 0

    def vector(self, text):
        self.calls += 1
        return np.array([len(text), 1], dtype=np.float32)


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "hrdesk"


def test_vectors_are_computed_once_and_again_when_the_texts_change():
    embedder = Lengths()
    vectors_of(["a", "bb"], embedder)
    assert (vectors_of(["a", "bb"], embedder).tolist(), embedder.calls) == ([[1, 1], [2, 1]], 2)
    assert vectors_of(["a", "bbb"], embedder).tolist() == [[1, 1], [3, 1]]


def test_a_damaged_cache_is_not_believed(cache):
    vectors_of(["a"], Lengths())
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:-4])
    assert vectors_of(["a"], Lengths()).tolist() == [[1, 1]]


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("in the way")
    assert vectors_of(["a"], Lengths()).tolist() == [[1, 1]]
