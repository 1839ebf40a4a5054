"""What leave would cost and who would decide it: all that an employee agrees to on Confirm."""

from dataclasses import dataclass

from hrms.calendars.days import Days
from hrms.leave.account import Account
from hrms.leave.approvers import approvers, manager_of
from hrms.leave.balances import available_on, changes_by
from hrms.record import Sitting
from hrms.wording import counted, figure, listed, spoken_day, spoken_days


@dataclass(frozen=True)
class Quote:
    """As shown, so that it can be stored and drawn again."""

    when: str
    cost: str
    balance_after: str
    holidays: list[str]  # those that the leave spans, and that cost nothing
    deciders: list[str]  # for each step, the names of those who may decide
    told: str | None  # the manager, when there is no step
    uncharged_before: str | None  # an imported balance's date, if some of the days are earlier

    @property
    def terms(self) -> tuple[object, ...]:
        """If any of these changes before Confirm, the employee is asked again."""
        return self.when, self.cost, self.deciders, self.told


def approver_problems(sitting: Sitting, account: Account, leave_type: str) -> list[str]:
    rule = account.policy.leave_types.get(leave_type)
    if rule is None or all(
        approvers(sitting, account.person, account.policy, step) for step in rule.approval
    ):
        return []
    return ["Nobody can approve this: you have no manager on record, and nobody stands in. Tell HR."]


def balance_after(account: Account, leave_type: str, days: Days) -> str:
    """What is left to book once `days` are held too, and why, if that isn't simply today's less the cost."""
    day = max(account.today, *days)
    left = counted(available_on(account, leave_type, day, days))
    granted, lapsed = changes_by(account, leave_type, day, days)
    changes = [
        f"{figure(amount)} {word}" for word, amount in (("granted", granted), ("lapsed", lapsed)) if amount
    ]
    return f"{left} (with {listed(changes)} by then)" if changes else left


def quote(sitting: Sitting, account: Account, leave_type: str, days: Days) -> Quote:
    """For leave that has passed the checks."""
    calendar, policy = account.calendar, account.policy
    worked, steps = calendar.worked(days), policy.leave_types[leave_type].approval
    manager = None if steps else manager_of(sitting, account.person, account.today)
    deciding = [approvers(sitting, account.person, policy, step) for step in steps]
    opened = (opening.as_of for opening in account.openings if opening.leave_type == leave_type)
    later_openings = [day for day in opened if min(worked) < day <= account.today]
    return Quote(
        when=spoken_days(worked, calendar.is_worked),
        cost=figure(calendar.cost(worked)),
        balance_after=balance_after(account, leave_type, worked),
        holidays=sorted({name for day in days if (name := calendar.holiday_on(day))}),
        deciders=[listed([person.name for person in people], "or") for people in deciding],
        told=manager.name if manager else None,
        uncharged_before=spoken_day(max(later_openings)) if later_openings else None,
    )
