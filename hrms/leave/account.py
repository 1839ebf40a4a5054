"""Every fact that one person's balances and checks depend on, loaded once. The rest is pure."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from sqlalchemy import bindparam, select

from hrms.calendars.work_calendar import WorkCalendar, load_company_holidays, today_for
from hrms.leave.requests import Request, every_request, requests_of
from hrms.people.directory import everyone, person_by_id
from hrms.people.person import Person
from hrms.policy.schema import Policy
from hrms.policy.versions import PolicyHistory, policy_history
from hrms.record import Sitting
from hrms.tables import openings

_STANDING = select(*openings.c["person_id", "leave_type", "as_of", "days", "carried"]).where(
    openings.c.voided_in.is_(None)
)
_OF_PERSON = _STANDING.where(openings.c.person_id == bindparam("person_id"))


@dataclass(frozen=True)
class Opening:
    """The balance as `as_of` begins, that day's grant included. It replaces all that came before."""

    leave_type: str
    as_of: date
    days: Fraction
    carried: Fraction


@dataclass(frozen=True)
class Account:
    person: Person
    today: date  # where the person is
    policies: PolicyHistory
    calendar: WorkCalendar
    openings: list[Opening]
    requests: list[Request]

    @property
    def policy(self) -> Policy:
        return self.policies.current


def load_account(sitting: Sitting, person_id: int) -> Account:
    person, policies = person_by_id(sitting, person_id), policy_history(sitting)
    rows = sitting.db.execute(_OF_PERSON, {"person_id": person_id})
    return Account(
        person,
        today_for(person, policies.current, sitting.now),
        policies,
        WorkCalendar(person, policies.current, load_company_holidays(sitting)),
        [Opening(*row[1:]) for row in rows],
        requests_of(sitting, person_id),
    )


def every_account(sitting: Sitting) -> list[Account]:
    policies, holidays = policy_history(sitting), load_company_holidays(sitting)
    opened: dict[int, list[Opening]] = defaultdict(list)
    for person_id, *opening in sitting.db.execute(_STANDING):
        opened[person_id].append(Opening(*opening))
    requested: dict[int, list[Request]] = defaultdict(list)
    for request in every_request(sitting):
        requested[request.person_id].append(request)
    return [
        Account(
            person,
            today_for(person, policies.current, sitting.now),
            policies,
            WorkCalendar(person, policies.current, holidays),
            opened[person.id],
            requested[person.id],
        )
        for person in everyone(sitting)
    ]
