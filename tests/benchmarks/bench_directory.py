"""The directory of a company of 50,000, of whom 5,000 are not in Slack. It gives CPU time, on SQLite."""

import statistics
import tempfile
import time
from types import SimpleNamespace

from bot.directory import accounts, listing
from bot.directory.members import Member
from bot.directory.report import report_on, unmatched_count
from bot.migrations.schema import upgrade
from bot.slack.identity import Identity
from hrms.people.directory import person_by_email
from hrms.people.reach import mark_unreachable, unreachable
from hrms.people.staff import roll
from hrms.record import Record
from tests.conftest import Clock
from tests.support.company import Company
from tests.support.databases import engine_at

PEOPLE, IN_SLACK = 50_000, 45_000


def show(what, work, times=50):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    print(f"{what:<44}{1000 * statistics.median(once() for _ in range(times)):>9.2f} ms")


def fill(record):
    Company(record).founded().hire(
        *(f"p{n}@example.com,P {n},,pune,2020-01-01,Mon-Fri," for n in range(PEOPLE))
    )
    members = [Member(f"U{n}", f"p{n}@example.com", f"P {n}", None, False, False) for n in range(IN_SLACK)]
    with record.open() as sitting:
        accounts.store(sitting.db, members, time.time())
        accounts.note_dm(sitting.db, "U7", "D7")
        in_slack = {member.email for member in members}
        for person in roll(sitting):
            if person.email not in in_slack:
                mark_unreachable(sitting, person.id, "not_in_slack")
    return members


def measure(record):
    identity = Identity(None, record)  # with no Slack to ask
    members, jobs = fill(record), []
    reader = listing.Listing(SimpleNamespace(record=record, queue=SimpleNamespace(add=jobs.append)))
    with record.open() as sitting:
        person = person_by_email(sitting, "p7@example.com")
        listing._set(sitting.db, is_wanted=False, occasion=listing._occasion(sitting))
    show("Who wrote this", lambda: identity.person_for("U7"))
    show("Someone's DM", lambda: identity.channel_for(person))
    show("A sweep with nothing due", lambda: reader.go_on(afresh=False))
    assert jobs == []
    with record.open() as sitting:
        show("Who of five is unreachable", lambda: unreachable(sitting, [1, 2, 3, 4, 49_000]))
        show("Everyone who is unreachable", lambda: unreachable(sitting))
        show("Their count, for Home", lambda: unmatched_count(sitting))
        show("Storing a page of 200", lambda: accounts.store(sitting.db, members[:200], time.time()))
        show(
            "Comparing the list with the record",
            lambda: listing._compared(sitting, listing.progress_of(sitting.db)),
            3,
        )
        show("/hr directory's report", lambda: report_on(sitting), 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, engine_at(f"sqlite:///{folder}/hrdesk.sqlite") as engine:
        upgrade(engine)
        measure(Record(engine, Clock()))
