"""Undoing what an import did to people, beyond their dated facts."""

from collections.abc import Iterator, Mapping

from sqlalchemy import bindparam, select, update

from hrms.batches import Batch, StoredBatch, Values, overwritten_by, set_aside
from hrms.people.directory import everyone
from hrms.policy.versions import policy_history
from hrms.sheets.cycles import reporting_cycles
from hrms.tables import people, receipts
from hrms.undoing.obstacles import added_by, refusal

_COLUMNS = ("email", "employee_id", "name", "role")
_SET = update(people).where(people.c.id == bindparam("person_id"))


def put_people_back(undo: Batch, batch: StoredBatch) -> Iterator[str]:
    """After its facts are voided. Yields what could not be put back."""
    db, earlier = undo.sitting.db, overwritten_by(undo.sitting, batch.id)
    now = {row.id: {name: getattr(row, name) for name in _COLUMNS} for row in db.execute(select(people))}
    # Someone whom it added keeps their row, since receipts name it, but gives up what another could need.
    wanted = dict(earlier or {}) | {
        person_id: {"email": set_aside(now[person_id]["email"], undo.id), "employee_id": None, "role": None}
        for person_id in db.scalars(added_by(batch.id))
    }
    after = now | {person_id: {**now[person_id], **columns} for person_id, columns in wanted.items()}
    _check_unique(batch, after)
    if wanted:
        db.execute(_SET, [{"person_id": person_id, **after[person_id]} for person_id in wanted])
    undo.remember({at: {name: now[at][name] for name in columns} for at, columns in wanted.items()})
    # They can no longer be looked up, so nothing can be sent to them.
    unsent = update(receipts).where(~receipts.c.announced, receipts.c.person_id.in_(added_by(batch.id)))
    db.execute(unsent.values(announced=True))
    _check_terms(undo, batch)
    if earlier is None and batch.changed:
        yield (
            f"Batch {batch.id}'s release kept no earlier names, addresses, roles or employee ids."
            " If it changed any, they stay as they are: correct them with an import."
        )


def _check_unique(batch: StoredBatch, identities: Mapping[int, Values]) -> None:
    for column in ("email", "employee_id"):
        holders: dict[str, int] = {}
        for person_id, identity in identities.items():
            if (value := identity[column]) and holders.setdefault(value, person_id) != person_id:
                cure = "Undo the import that gave it to them first."
                raise refusal(batch, f"the {column} {value} is now someone else's. {cure}")


def _check_terms(undo: Batch, batch: StoredBatch) -> None:
    company = {person.id: person for person in everyone(undo.sitting)}
    places = {terms.location for person in company.values() for terms in person.terms}
    if lost := sorted(places - policy_history(undo.sitting).current.locations.keys()):
        raise refusal(
            batch, f"people would be at {lost[0]} again. Put that location back in the policy first."
        )
    for _, cycle in reporting_cycles(company):
        cure = "Undo the later change of manager first."
        raise refusal(batch, f"{cycle[0].email} would be in a reporting cycle. {cure}")
