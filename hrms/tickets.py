"""A confidential message to HR. It exists only once the employee has chosen to send it."""

from dataclasses import dataclass

from sqlalchemy import insert, select

from hrms import receipts
from hrms.calendars.work_calendar import today_for
from hrms.leave.approvers import manager_of
from hrms.people.directory import find_person, hr_team, lock_person, person_by_email
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Sitting
from hrms.tables import tickets


@dataclass(frozen=True)
class Ticket:
    id: str
    reference: str
    person_id: int
    text: str
    recipients: list[int]


def confidants(sitting: Sitting, person: Person) -> list[Person]:
    """Those in HR or, failing them, the fallback approver. Never their manager, whatever the role."""
    policy = policy_history(sitting).current
    today = today_for(person, policy, sitting.now)
    manager = manager_of(sitting, person, today)
    barred = {person.id, manager.id if manager else None}
    if team := [one for one in hr_team(sitting, today) if one.id not in barred]:
        return team
    fallback = person_by_email(sitting, policy.fallback_approver or "")
    return [fallback] if fallback and fallback.id not in barred and fallback.is_employed_on(today) else []


def open_ticket(sitting: Sitting, ticket_id: str, person: Person, text: str, to: list[int]) -> Ticket | None:
    """For those of `to` who may still read it. None if there is nobody."""
    lock_person(sitting, person.id)
    if opened := find_ticket(sitting, ticket_id):
        return opened
    if not (recipients := [one.id for one in confidants(sitting, person) if one.id in to]):
        return None
    row = {"id": ticket_id, "person_id": person.id, "text": text, "recipients": recipients}
    sitting.db.execute(insert(tickets), {**row, "recorded_at": sitting.now})
    # Receipts can be exported, so this one doesn't say who wrote.
    receipts.issue(
        sitting, "confided", policy_version=policy_history(sitting).latest.number, ticket=ticket_id
    )
    return find_ticket(sitting, ticket_id)


def readers_now(sitting: Sitting, ticket: Ticket) -> list[Person]:
    """One who was chosen may since have left, or become the writer's manager."""
    writer = find_person(sitting, ticket.person_id)
    return [one for one in confidants(sitting, writer) if one.id in ticket.recipients] if writer else []


def find_ticket(sitting: Sitting, ticket_id: str) -> Ticket | None:
    row = sitting.db.execute(select(tickets).where(tickets.c.id == ticket_id)).first()
    return Ticket(row.id, f"T-{row.number}", row.person_id, row.text, row.recipients) if row else None
