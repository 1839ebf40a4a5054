"""What an imported balance does, held against the record and the policy. None of it refuses a row."""

from dataclasses import replace
from fractions import Fraction

from hrms.leave.account import Account
from hrms.leave.balances import available_on, closing
from hrms.leave.corrections import Opening
from hrms.leave.events import TAKEN
from hrms.leave.rates import rates_during
from hrms.leave.statement import statement
from hrms.sheets.sheet import Row, Sheet
from hrms.wording import figure, measured

_USUAL_YEARS = 2  # of allowance in one balance


def with_openings(account: Account, new: list[Opening]) -> Account:
    keys = {(one.leave_type, one.as_of) for one in new}
    kept = [one for one in account.openings if (one.leave_type, one.as_of) not in keys]
    return replace(account, openings=kept + new)


def described(before: Account, opening: Opening) -> str:
    leave_type, day, unit = opening.leave_type, opening.as_of, before.policy.unit(opening.leave_type)
    entries = statement(before, leave_type, day, day)
    was = closing(entries, day) - sum(one.change for one in entries if one.day == day and one.kind in TAKEN)
    change = f"{measured(was, unit)} → {measured(*opening.balance)}"
    line = f"Set {before.person.email}, {leave_type} on {day}: {change}"
    carried = f" ({figure(opening.carried.number)} carried)" if opening.carried.number else ""
    booked = booked_since(before, opening)
    return line + carried + (f", less {measured(booked, unit)} booked from then on" if booked else "")


def booked_since(account: Account, opening: Opening) -> Fraction:
    """Approved or pending."""
    leave_type, held = opening.leave_type, (one for one in account.requests if one.status == "pending")
    later = (one.time for one in account.granting(*held).charges_to(leave_type) if one.day >= opening.as_of)
    return sum((time.counted_in(account.policy.unit(leave_type)) for time in later), Fraction(0))


def point_out_overdraft(sheet: Sheet, row: Row, after: Account, opening: Opening, booked: Fraction) -> None:
    leave_type, unit = opening.leave_type, after.policy.unit(opening.leave_type)
    if (left := available_on(after, leave_type, opening.as_of)) < 0:
        sheet.point_out(
            row,
            f"overdraws the {leave_type} of {after.person.email} by {measured(-left, unit)}: it gives "
            f"{measured(*opening.balance)}, with {measured(booked, unit)} booked from {opening.as_of} on",
        )


def point_out_size(sheet: Sheet, row: Row, account: Account, opening: Opening) -> None:
    """A type with no allowance, such as time off in lieu, has nothing to be measured by."""
    leave_type, day, unit = opening.leave_type, opening.as_of, account.policy.unit(opening.leave_type)
    employment = account.person.employment_on(day) or account.person.employments[-1]
    rates = list(rates_during(employment, account.rules.spans(leave_type), unit))
    rate = next((one for one in rates if day <= one.last), rates[-1])
    rules, stated = rate.rules, account.rules.converted(opening.balance, leave_type, day)
    limits = filter(None, [rules.max_balance, rules.carry_over.most if rules.carry_over else None])
    saved = (account.rules.converted(limit, leave_type, day) + rate.per_year for limit in limits)
    if rate.per_year and not -rate.per_year <= stated <= max([_USUAL_YEARS * rate.per_year, *saved]):
        doubt = f"gives {account.person.email} {measured(*opening.balance)} of {leave_type}"
        cure = "Check the figure and its unit"
        sheet.point_out(
            row, f"{doubt}, against an allowance of {measured(rate.per_year, unit)} a year. {cure}"
        )
