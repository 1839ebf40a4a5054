"""The record as tables. People and leave come out in the form that their imports read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from hrms.leave.account import every_account
from hrms.leave.balances import balance_on
from hrms.leave.requests import every_request
from hrms.people.directory import everyone
from hrms.people.person import Employment, Person, Terms
from hrms.policy.versions import policy_history
from hrms.receipts import every_receipt
from hrms.record import Sitting
from hrms.sheets.owners import person_ids
from hrms.sheets.spans import day_cells
from hrms.sheets.weeks import written_week
from hrms.wording import rounded

Line = tuple[object, ...]


@dataclass(frozen=True)
class Export:
    kind: str
    columns: list[str]
    lines: list[Line]


def export_sheet(sitting: Sitting, kind: str, on: date | None = None) -> Export:
    """Balances are given for the day `on`, or the company's today. The others are whole histories."""
    columns, lines = EXPORTS[kind]
    today = policy_history(sitting).company_today(sitting.now)
    return Export(kind, columns.split(), list(lines(sitting, on or today)))


def _emails(sitting: Sitting) -> dict[int | None, str]:
    return {person_id: email for email, person_id in person_ids(sitting).items()}


def _people(sitting: Sitting, _: date) -> Iterator[Line]:
    emails = _emails(sitting)
    for person in everyone(sitting):
        for period, terms in _career(person):
            yield (
                person.email,
                person.name,
                emails.get(terms.manager_id),
                terms.location,
                period.first_day,
                written_week(terms.week.weekdays),
                person.role,
                person.employee_id,
                terms.group,
                None if period.last_day == date.max else period.last_day,
                None if terms.effective_from == date.min else terms.effective_from,
            )


def _career(person: Person) -> list[tuple[Employment, Terms]]:
    """Enough pairs to name every employment and every set of terms, in date order."""
    pairs = {(period, person.terms_on(period.first_day)) for period in person.employments}
    for terms in set(person.terms) - {terms for _, terms in pairs}:
        begun = [period for period in person.employments if period.first_day <= terms.effective_from]
        pairs.add((max(begun, default=person.employments[0]), terms))
    return sorted(pairs, key=lambda pair: (pair[0], pair[1].effective_from))


def _balances(sitting: Sitting, on: date) -> Iterator[Line]:
    for account in every_account(sitting):
        for leave_type in account.policy.leave_types:
            found = balance_on(account, leave_type, on)
            figures = (
                None if one is None else rounded(one) for one in (found.balance, found.booked, found.pending)
            )
            yield (account.person.email, leave_type, account.policy.unit(leave_type), *figures, on)


def _leave(sitting: Sitting, _: date) -> Iterator[Line]:
    accounts, emails = every_account(sitting), _emails(sitting)
    for account in accounts:
        for request in account.requests:
            yield (
                request.reference,
                account.person.email,
                request.leave_type,
                min(request.days),
                max(request.days),
                *day_cells(request.days),
                rounded(account.cost_of(request, "days")),
                request.status,
                None if request.status == "pending" else emails.get(request.decided_by),
            )


def _receipts(sitting: Sitting, _: date) -> Iterator[Line]:
    receipts, emails = every_receipt(sitting), _emails(sitting)
    references = {request.id: request.reference for request in every_request(sitting)}
    for receipt in receipts:
        yield (
            receipt.id,
            receipt.at.isoformat(timespec="seconds"),
            receipt.kind,
            emails.get(receipt.actor_id),
            emails.get(receipt.person_id),
            receipt.request_id and references[receipt.request_id],
            receipt.policy_version,
            receipt.detail,
        )


EXPORTS: dict[str, tuple[str, Callable[[Sitting, date], Iterator[Line]]]] = {
    "people": (
        "email name manager_email location start_date work_days role"
        " employee_id group end_date effective_from",
        _people,
    ),
    "balances": ("email leave_type unit balance booked pending on", _balances),
    "leave": ("id email leave_type start end part exact_days days status decided_by", _leave),
    "receipts": ("id at kind actor email request policy_version detail", _receipts),
}
