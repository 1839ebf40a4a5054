"""Who may decide a request. It follows from today's record, so it is worked out at each click."""

from collections.abc import Iterator
from datetime import date

from hrms.calendars.work_calendar import today_for
from hrms.people.directory import hr_team, person_by_email, person_by_id
from hrms.people.person import Person
from hrms.policy.leave_types import Step
from hrms.policy.schema import Policy
from hrms.record import Sitting


def approvers(sitting: Sitting, requester: Person, policy: Policy, step: Step) -> list[Person]:
    """Any one of them may decide. Never the requester; empty only if there is nobody else to ask."""
    today = today_for(requester, policy, sitting.now)
    for candidates in _in_order_of_preference(sitting, requester, policy, step, today):
        if able := [p for p in candidates if p and p.id != requester.id and p.is_employed_on(today)]:
            return able
    return []


def manager_of(sitting: Sitting, person: Person, today: date) -> Person | None:
    """The nearest person up the line who still works here."""
    seen = {person.id}
    while (manager_id := person.terms_on(today).manager_id) and manager_id not in seen:
        person = person_by_id(sitting, manager_id)
        if person.is_employed_on(today):
            return person
        seen.add(manager_id)
    return None


def _in_order_of_preference(
    sitting: Sitting, requester: Person, policy: Policy, step: Step, today: date
) -> Iterator[list[Person | None]]:
    def asked_for(role: Step) -> list[Person | None]:
        return [*hr_team(sitting, today)] if role == "hr" else [manager_of(sitting, requester, today)]

    yield asked_for(step)
    if policy.fallback_approver:
        yield [person_by_email(sitting, policy.fallback_approver)]
    yield asked_for("manager" if step == "hr" else "hr")
