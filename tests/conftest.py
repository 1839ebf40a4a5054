import functools
import gc
import shutil
import uuid
from datetime import datetime
from pathlib import Path

import psycopg
import pytest
import redis
from hypothesis import settings

from bot.database import open_database
from bot.migrations.schema import upgrade
from bot.settings import Settings
from graph.reading.reader import Reader
from handbook.embedding import LocalEmbeddings
from hrms.record import Record
from tests.support.company import Company
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import postgresql_server, redis_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="for CI, where every server is installed")


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks all that the libraries have imported


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch, tmp_path):
    """A developer's own environment or .env must never point a test at real data or real Slack."""
    for name in Settings.model_fields.keys() - {"hrdesk_embedding_dir"}:
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def embedder():
    """It remembers its vectors, so that each bot need not embed the intent examples again."""
    embedder = LocalEmbeddings(Settings(_env_file=None).hrdesk_embedding_dir)
    embedder.vector = functools.cache(embedder.vector)
    return embedder


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture(scope="session")
def _redis():
    with redis_server() as url:
        yield url


@pytest.fixture
def redis_url(_redis):
    with redis.from_url(_redis) as client:
        client.flushall()
    return _redis


@pytest.fixture(scope="session")
def _postgresql():
    with postgresql_server() as url:
        yield url


@pytest.fixture
def postgresql_url(_postgresql):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{_postgresql}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{_postgresql}/{name}"


class Clock:
    """Stands still until a test moves it."""

    now = datetime.fromisoformat("2026-11-07T10:00:00+05:30")  # a Saturday

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def database_url(request, tmp_path):
    """SQLite, unless the test is marked with `on_both_databases`."""
    if getattr(request, "param", "sqlite") == "postgresql":
        return request.getfixturevalue("postgresql_url")
    return f"sqlite:///{tmp_path}/hrdesk.sqlite"


@pytest.fixture(scope="session")
def _empty_sqlite(tmp_path_factory):
    """Copied for each test, which is far quicker than running the migrations again."""
    path = tmp_path_factory.mktemp("empty") / "hrdesk.sqlite"
    engine = open_database(Settings(database_url=f"sqlite:///{path}", _env_file=None))
    upgrade(engine)
    engine.dispose()
    return path


@pytest.fixture
def record(database_url, clock, _empty_sqlite):
    engine = open_database(Settings(database_url=database_url))
    if engine.dialect.name == "sqlite" and not Path(engine.url.database).exists():
        shutil.copy(_empty_sqlite, engine.url.database)
    else:
        upgrade(engine)
    yield Record(engine, clock)
    engine.dispose()


@pytest.fixture
def company(record):
    return Company(record).founded()


@pytest.fixture(scope="session")
def reader(embedder):
    return Reader(embedder, None)
