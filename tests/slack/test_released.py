"""What an earlier release stored and posted still works: a waiting request, two drafts and an index."""

import gzip
import json
from pathlib import Path

import pytest

from tests.support.company import Company
from tests.support.office import TRIP_DAYS

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def database_url(release, tmp_path):
    (home := tmp_path / "home").mkdir()
    for packed in release.glob("*.gz"):
        (home / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    return f"sqlite:///{home}/record.sqlite"


@pytest.fixture
def company(record):
    return Company(record)


def test_it_opens_whole_and_its_buttons_work(release, company, office, bot):
    for name, blocks in json.loads((release / "cards.json").read_text(encoding="utf-8")).items():
        bot.bolt.client.chat_postMessage(channel=office[name].channel, text="As posted then", blocks=blocks)

    office["mira"].click(office["mira"].wait_for(button="Approve"), "Approve")
    office["eli"].wait_for("approved your leave")
    assert company.leave("eli") == [("2026-10-05", "2026-10-05", "approved"), (*TRIP_DAYS, "approved")]
    assert company.available("eli", "vacation") == 7

    office["tom"].click(office["tom"].wait_for(button="Confirm"), "Confirm")
    office["mira"].wait_for("Tom Ashby is asking")
    office.ask("noa", "1 Dec", "Study leave", button="Confirm")
    office.ask("eli", "Is there free parking for staff?", "behind the depot")
