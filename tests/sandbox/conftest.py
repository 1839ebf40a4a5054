import time

import pytest

from bot.sandbox.sandbox import Sandbox
from tests.sandbox.toy_app import ADA, BEN, CY, ToyApp, manifest, web_client
from tests.support.browser import browser, page  # noqa: F401


class StillClock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return StillClock()


@pytest.fixture
def sandbox(clock):
    with Sandbox(manifest(), [CY, BEN, ADA], side_by_side=(ADA.email, BEN.email), clock=clock) as sandbox:
        yield sandbox


@pytest.fixture
def app(sandbox):
    with ToyApp(sandbox).over_http() as app:
        yield app


@pytest.fixture
def slack(sandbox):
    return web_client(sandbox)


@pytest.fixture
def ada(sandbox):
    return sandbox.user(ADA.email)


@pytest.fixture
def ben(sandbox):
    return sandbox.user(BEN.email)
