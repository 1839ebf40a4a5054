"""Who a person's leave goes to, before there is a request."""

from collections.abc import Sequence
from datetime import date

from hrms.approvals.roster import Roster
from hrms.approvals.routing import Route
from hrms.people.directory import person_by_id
from hrms.people.person import Person
from hrms.policy.leave_types import Step
from hrms.policy.schema import Policy
from hrms.record import Sitting


def approvers(sitting: Sitting, requester: Person, policy: Policy, step: Step) -> list[Person]:
    return approvers_in_turn(sitting, requester, policy, [step])[0]


def approvers_in_turn(
    sitting: Sitting, requester: Person, policy: Policy, steps: Sequence[Step]
) -> list[list[Person]]:
    """For each step, as things stand today."""
    roster = Roster(sitting, policy)
    found: list[list[Person]] = []
    for step in steps:
        sure_to_agree = frozenset(people[0].id for people in found if len(people) == 1)
        found.append(Route(roster, requester, roster.today(requester), step, sure_to_agree).approvers())
    return found


def manager_of(sitting: Sitting, person: Person, today: date) -> Person | None:
    """The nearest person up the line who still works here."""
    seen = {person.id}
    while (manager_id := person.terms_on(today).manager_id) and manager_id not in seen:
        person = person_by_id(sitting, manager_id)
        if person.is_employed_on(today):
            return person
        seen.add(manager_id)
    return None
