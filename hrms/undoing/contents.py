"""Whom a batch is about, and what undoing it takes away and brings back, in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Table, select

from hrms.batches import StoredBatch, Values, overwritten_by
from hrms.people.directory import everyone
from hrms.record import Sitting
from hrms.sheets.batches import MOST_LINES_SHOWN, first_few
from hrms.sheets.differences import described
from hrms.sheets.owners import addresses
from hrms.tables import (
    adjustments,
    company_holidays,
    employments,
    openings,
    payslips,
    people,
    receipts,
    requests,
    terms,
)
from hrms.wording import measured

_FACTS: dict[Table, Callable[[Values], str]] = {
    openings: lambda fact: (
        f"the balance of {fact['email']}, {fact['leave_type']} on {fact['as_of']}: "
        + measured(fact["days"], fact["unit"])
    ),
    adjustments: lambda fact: (
        f"the adjustment of {fact['email']}, {fact['leave_type']} on {fact['day']}: "
        + measured(fact["amount"], fact["unit"])
    ),
    payslips: lambda fact: f"the payslip of {fact['email']} for {fact['period']}",
    company_holidays: lambda fact: (
        f"the {'working day' if fact['part'] == 'none' else 'holiday'} at {fact['location']} "
        f"on {fact['day']}: {fact['name']}"
    ),
}


def people_in(sitting: Sitting, batch_id: int) -> list[int]:
    """Their ids, in order."""
    found = set(overwritten_by(sitting, batch_id) or ())
    for table in (employments, terms, openings, adjustments, payslips, requests):
        is_its_doing = (table.c.recorded_in == batch_id) | (table.c.voided_in == batch_id)
        found.update(sitting.db.scalars(select(table.c.person_id).where(is_its_doing)))
    told = select(receipts.c.person_id).where(receipts.c.detail["batch"].as_integer() == batch_id)
    return sorted(found.union(filter(None, sitting.db.scalars(told))))


def whose(sitting: Sitting, batches: Sequence[StoredBatch]) -> dict[int, str]:
    """By batch. Empty for one that is about nobody, such as holidays that cost nobody a day."""
    emails, named = addresses(sitting), defaultdict(str)
    for batch in batches:
        if ids := people_in(sitting, batch.id):
            named[batch.id] = emails[ids[0]] + (f" and {len(ids) - 1:,} more" if ids[1:] else "")
    return named


def facts_undone(sitting: Sitting, batch: StoredBatch) -> tuple[str, ...]:
    """Before they are."""
    emails, found = addresses(sitting), []
    for table, describe in _FACTS.items():
        for verb, column in (("Remove", table.c.recorded_in), ("Restore", table.c.voided_in)):
            facts = sitting.db.execute(select(table).where(column == batch.id).order_by(table.c.id))
            found += [(verb, describe, fact) for fact in facts.mappings()]
    lines = (
        f"{verb} {describe({**fact, 'email': emails.get(fact.get('person_id'))})}"
        for verb, describe, fact in found
    )
    return first_few(lines, len(found))


@contextmanager
def people_undone(sitting: Sitting, batch: StoredBatch) -> Iterator[list[str]]:
    """Around the undoing. Filled in when the block ends: a line for each person whom an import changed."""
    ids, lines = people_in(sitting, batch.id) if batch.kind == "people" else [], list[str]()
    shown = select(people.c.id).where(people.c.id.in_(ids[:MOST_LINES_SHOWN]))
    before, emails = everyone(sitting, among=shown), addresses(sitting)
    yield lines
    after = {person.id: person for person in everyone(sitting, among=shown)}
    changes = (
        described(one, after[one.id], emails) if one.id in after else f"Remove {one.email} ({one.name})"
        for one in before
        if one != after.get(one.id)
    )
    lines += first_few(changes, len(ids))
