import pytest

from tests.handbook.shelf import Shelf


@pytest.fixture
def shelf(tmp_path, database_url, embedder):
    with Shelf(tmp_path, database_url, embedder) as shelf:
        yield shelf
