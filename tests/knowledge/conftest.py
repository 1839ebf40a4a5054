import pytest

from tests.knowledge.desk import Desk


@pytest.fixture
def desk(company, embedder, tmp_path):
    desk = Desk(company, embedder, tmp_path)
    yield desk
    desk.handbook.close()
