"""Slack repeats itself, fails, and loses replies."""

from datetime import UTC, datetime, timedelta

import pytest

from graph.threads import Threads
from tests.support.office import TRIP, TRIP_DAYS


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("bot.jobs.retrying._PAUSES_SECONDS", [0] * 5)


def test_repeats_count_once(office, company, settled):
    office["eli"].redeliver(office["eli"].say(TRIP))
    summary = office["eli"].wait_for(button="Confirm")
    for _ in range(3):
        office["eli"].click(summary, "Confirm")
    card = office["mira"].wait_for(button="Approve")
    for _ in range(3):
        office["mira"].click(card, "Approve")
    settled()
    assert company.receipts() == ["submitted", "asked", "decided", "booked"]
    assert [method for method, _ in office.calls].count("chat.postMessage") == 3


def test_messages_sent_in_a_rush_are_taken_in_order(office, company, settled):
    for message in ("I want casual leave", "16 Nov", "make it 17 Nov", "earned, actually"):
        office["eli"].say(message)
    settled()
    assert "Leave: Vacation\nDays: Tue 17 Nov 2026" in office.heard("eli")[-1]


@pytest.mark.parametrize(
    "fault", [{"lose_reply": True}, {"status": 500}, {"status": 429, "retry_after": 0}], ids=str
)
def test_each_message_arrives_once_through_a_fault(office, company, settled, fault):
    for method in (
        "users.info",
        "users.lookupByEmail",
        "chat.postMessage",
        "chat.update",
        "conversations.history",
    ):
        office.fail_next(method, **fault)
    summary = office.ask("eli", TRIP)
    settled()
    office.fail_next("chat.postMessage", **fault)
    office["eli"].click(summary, "Confirm")
    settled()
    office.fail_next("chat.postMessage", **fault)
    office["mira"].click(office["mira"].wait_for(button="Approve"), "Approve")
    settled()
    assert [heard.splitlines()[0] for heard in office.heard("eli") + office.heard("mira")] == [
        "✅ Approved by Mira Shah",
        "✅ Mira Shah approved your leave.",
        "✅ Approved by Mira Shah",
    ]


def test_news_that_outlasts_the_retries_is_sent_by_a_later_sweep(office, company, bot, settled, monkeypatch):
    monkeypatch.setattr("bot.jobs.announcing._TRY_AGAIN_SECONDS", 0.001)
    summary = office.ask("eli", TRIP)
    for _ in range(6):
        office.fail_next("users.lookupByEmail")
    office["eli"].click(summary, "Confirm")
    settled()
    assert (company.leave("eli"), office.heard("mira")) == ([(*TRIP_DAYS, "pending")], [])
    bot.sweeper.sweep()
    office["mira"].wait_for(button="Approve")


def test_a_bug_gets_a_reference_and_holds_up_nothing(office, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Threads, "receive", lambda *_: 1 / 0)
        apology = office.ask("eli", TRIP, "Something went wrong")
    assert apology.text.split()[-1] in caplog.text
    assert "division" not in apology.text
    assert "family trip" not in caplog.text
    office.ask("eli", TRIP, button="Confirm")


def test_what_people_wrote_is_purged_and_cards_still_work(office, company, bot, settled):
    def stored():
        with company.record.engine.connect() as db:
            return "\n".join(db.connection.driver_connection.iterdump())

    card = office.submit("eli")
    office.ask("eli", "is there a policy on sabbaticals?")
    settled()
    bot.sweeper.purge(datetime.now(UTC) + timedelta(days=2))
    assert "sabbaticals" in stored()
    bot.sweeper.purge(datetime.now(UTC) + timedelta(days=4))
    assert "sabbaticals" not in stored()
    office["mira"].click(card, "Approve")
    assert office["eli"].wait_for("Approved by").buttons == []
