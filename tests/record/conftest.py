from datetime import datetime

import pytest

from bot.database import open_database
from bot.migrations.schema import upgrade
from bot.settings import Settings
from hrms.record import Record
from tests.conftest import Clock
from tests.support.company import Company, copy_of


@pytest.fixture(scope="session")
def founded(tmp_path_factory):
    """The usual company's SQLite file. Only copies of it may be changed."""
    path = tmp_path_factory.mktemp("founded") / "hrdesk.sqlite"
    engine = open_database(Settings(database_url=f"sqlite:///{path}", _env_file=None))
    upgrade(engine)
    Company(Record(engine, Clock())).founded()
    engine.dispose()
    return path


@pytest.fixture
def company(request, database_url, clock, founded):
    """The usual one. On SQLite it is copied, since founding it takes longer than most of these tests."""
    if not database_url.startswith("sqlite"):
        yield Company(request.getfixturevalue("record")).founded()
        return
    with copy_of(founded, database_url, clock) as company:
        yield company


@pytest.fixture
def wait_until(clock):
    """Moves the clock to the morning of that day in Pune."""

    def move(day):
        clock.now = datetime.fromisoformat(f"{day}T10:00:00+05:30")

    return move
