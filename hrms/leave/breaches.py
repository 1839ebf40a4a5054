"""The policy's rules that a request can break. Each yields what it objects to, in the employee's terms."""

from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction

from hrms.calendars.days import ONE_DAY
from hrms.leave.account import Account
from hrms.leave.balances import has_balance, shortfall
from hrms.leave.proposals import Proposal
from hrms.leave.requests import Request
from hrms.leave.runs import largest_event, longest_run
from hrms.leave.teams import colleagues_away
from hrms.policy.leave_types import RuleName
from hrms.record import Sitting
from hrms.wording import counted, figure, measured, spoken_day, spoken_days

Breach = tuple[RuleName, str]


def rule_breaches(sitting: Sitting, proposal: Proposal) -> Iterator[Breach]:
    if not proposal.added:
        return
    label = proposal.account.policy.label(proposal.wish.leave_type)
    for check in (_not_offered, _too_new, _too_late, _too_long, _too_much_for_one_event, _blacked_out):
        yield from check(proposal, label)
    yield from _too_many_away(sitting, proposal)


def balance_breaches(account: Account, wanted: Request) -> Iterator[Breach]:
    """Sickness has none: what the balance lacks goes to another type, or is HR's to look at."""
    leave_type = wanted.leave_type
    if leave_type in account.policy.sick_types:
        return
    if has_balance(account, leave_type, max(wanted.days)) and (
        short := shortfall(account, wanted, leave_type)
    ):
        yield "balance", _too_little(account, wanted, short)
    if leave_type in account.policies.types_that_stop_accrual:
        yield from _left_unearned(account, wanted)


def _too_little(account: Account, wanted: Request, short: Fraction) -> str:
    needed, policy, leave_type = account.cost_of(wanted), account.policy, wanted.leave_type
    text = f"{policy.label(leave_type)}: this needs {measured(needed, policy.unit(leave_type))}"
    text += f", with {figure(max(needed - short, Fraction(0)))} available"
    if (rules := account.rules.on(leave_type, max(wanted.days))) and rules.overdraft:
        text += " (overdraft included)"
    others = (one for one in account.without(wanted.replaces).requests if one.leave_type == leave_type)
    if any(one.status == "pending" or max(one.days) > account.today for one in others if one.holds_days):
        text += " once leave that is already booked or pending is counted"
    return f"{text}."


def _left_unearned(account: Account, wanted: Request) -> Iterator[Breach]:
    policy = account.policy
    later = (one for one in account.requests if one.holds_days and max(one.days) >= min(wanted.days))
    for other in sorted({one.leave_type for one in later} - {wanted.leave_type} - policy.sick_types):
        if short := shortfall(account, wanted, other):
            lacking = f"what you have booked would be {measured(short, policy.unit(other))} short"
            yield "balance", f"{policy.label(other)} isn't earned during this, so {lacking}."


def _not_offered(proposal: Proposal, label: str) -> Iterator[Breach]:
    account = proposal.account
    for day in proposal.added:
        span = account.rules.span_on(proposal.wish.leave_type, day)
        if span.rules and not span.is_offered:
            location = account.person.terms_on(day).location
            yield "locations", f"{label} is not offered at your location, {location}."
            return


def _too_new(proposal: Proposal, label: str) -> Iterator[Breach]:
    first, waiting = min(proposal.added), proposal.rules.waiting_days
    employment = proposal.account.person.employment_on(first)
    if employment and first < (earliest := employment.first_day + timedelta(waiting)):
        limit = f"{label} can be taken after {counted(waiting)} here"
        yield "waiting_days", f"{limit}, so from {spoken_day(earliest)}."


def _too_late(proposal: Proposal, label: str) -> Iterator[Breach]:
    rules, first, today = proposal.rules, min(proposal.added), proposal.account.today
    ahead = (first - today).days
    if -ahead > rules.past_days:
        limit = f"can go back {counted(rules.past_days)} at most" if rules.past_days else "can't be backdated"
        yield "past_days", f"{spoken_day(first)} is {counted(-ahead)} in the past. {label} {limit}."
    elif 0 <= ahead < rules.notice_days:
        needs = f"{label} needs {counted(rules.notice_days)} of notice, and this gives {ahead}."
        earliest = f" The earliest start is {spoken_day(today + rules.notice_days * ONE_DAY)}."
        yield "notice_days", needs + ("" if "notice_days" in rules.flag else earliest)


def _too_long(proposal: Proposal, label: str) -> Iterator[Breach]:
    most = proposal.rules.max_consecutive_days
    if most and (length := longest_run(proposal.account, proposal.request)) > most:
        own = proposal.account.calendar.cost(proposal.worked)
        joined = " with the leave next to it" if length > own else ""
        limit = f"{label} can run for {counted(most, 'working day')} in a row"
        yield "max_consecutive_days", f"{limit}, and this makes {figure(length)}{joined}."


def _too_much_for_one_event(proposal: Proposal, label: str) -> Iterator[Breach]:
    account, wanted, rules = proposal.account, proposal.request, proposal.rules
    if rules.per_event is None:
        return
    began, cost = largest_event(account, wanted, rules.event_days)
    if cost > (most := account.rules.converted(rules.per_event, wanted.leave_type, began)):
        limit = f"{label} gives {measured(most, account.policy.unit(wanted.leave_type))} each time"
        joined = f" with the leave from {spoken_day(began)} on" if cost > account.cost_of(wanted) else ""
        yield "per_event", f"{limit}, and this makes {figure(cost)}{joined}."


def _blacked_out(proposal: Proposal, label: str) -> Iterator[Breach]:
    for blackout in proposal.rules.blackouts:
        if days := {day: part for day, part in proposal.added.items() if blackout.covers(day)}:
            when = spoken_days(days, proposal.account.calendar.is_worked)
            because = f" ({blackout.name})" if blackout.name else ""
            yield "blackouts", f"{label} is blocked on {when}{because}."


def _too_many_away(sitting: Sitting, proposal: Proposal) -> Iterator[Breach]:
    if (most := proposal.rules.max_away_per_team) is None:
        return
    away = colleagues_away(sitting, proposal.account, proposal.added)
    if full := {day: part for day, part in proposal.added.items() if away[day] >= most}:
        when = spoken_days(full, proposal.account.calendar.is_worked)
        yield (
            "max_away_per_team",
            f"At most {most} of a team can be away at once, and that is reached on {when}.",
        )
