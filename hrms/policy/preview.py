"""Whose balance another version of the policy would change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from hrms.calendars.work_calendar import WorkCalendar
from hrms.leave.account import Account, accounts_of
from hrms.leave.balances import closing, has_balance
from hrms.leave.statement import statement
from hrms.people.directory import everyone
from hrms.policy.personal import PersonalRules
from hrms.policy.versions import PolicyHistory
from hrms.record import Sitting
from hrms.wording import measured


@dataclass(frozen=True)
class BalanceChange:
    email: str
    leave_type: str
    was: list[str]  # on each of the days compared, as it is shown
    would_be: list[str]


def days_to_compare(sitting: Sitting, proposed: PolicyHistory) -> list[date]:
    """Today, and the end of the leave year; for a version that lies ahead, of the year in which it begins."""
    today = proposed.company_today(sitting.now)
    return sorted({today, proposed.current.leave_year(max(today, proposed.latest.effective_from))[1]})


def balance_changes(
    sitting: Sitting, proposed: PolicyHistory, days: Sequence[date]
) -> Iterator[BalanceChange]:
    """Against the versions on record, for everyone who has not left. It only reads, so it blocks nobody."""
    staff = [person for person in everyone(sitting) if not person.has_left_by(days[0])]
    for account in accounts_of(sitting, staff):
        calendar = WorkCalendar(account.person, proposed.current, account.calendar.company_holidays)
        after = replace(account, rules=PersonalRules(account.person, proposed), calendar=calendar)
        for leave_type in account.policy.leave_types | proposed.current.leave_types:
            was, would_be = (_balances(one, leave_type, days) for one in (account, after))
            if was != would_be:
                yield BalanceChange(account.person.email, leave_type, was, would_be)


def _balances(account: Account, leave_type: str, days: Sequence[date]) -> list[str]:
    entries, unit = statement(account, leave_type, days[0], days[-1]), account.policy.unit(leave_type)
    return [
        measured(closing(entries, day), unit) if _is_counted(account, leave_type, day) else "no balance"
        for day in days
    ]


def _is_counted(account: Account, leave_type: str, day: date) -> bool:
    exists = leave_type in account.policy.leave_types and account.rules.span_on(leave_type, day).is_offered
    return exists and has_balance(account, leave_type, day)
