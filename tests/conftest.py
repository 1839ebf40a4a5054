import pytest

from handbook.embedding import LocalEmbeddings
from tests.support.scripted_model import ScriptedModel


@pytest.fixture(scope="session")
def embedder():
    return LocalEmbeddings()


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
