"""Answers that come from the record, in code. Each holds only what the person who asks may see."""

from datetime import timedelta

from graph.replies import AskHr, Balances, Help, Holidays, Requests, TypeBalance
from graph.views import RequestView, decidable_request, request_view
from hrms.leave.account import Account
from hrms.leave.balances import available_on, balance_on
from hrms.leave.requests import pending_requests
from hrms.people.directory import hr_team
from hrms.record import Sitting

_RECENT = timedelta(days=30)
_MOST_REQUESTS = 20
_MOST_HOLIDAYS = 8


def balances(account: Account, only: str | None = None) -> Balances:
    today, policy = account.today, account.policy
    types = [
        TypeBalance(policy.label(key), available_on(account, key, today), balance_on(account, key, today))
        for key in policy.leave_types
        if only in (None, key)
    ]
    return Balances(today, types)


def requests(sitting: Sitting, account: Account, *, wanted_to_change: bool = False) -> Requests:
    """What is waiting, coming or recent. If there are too many, those that matter least are left out."""
    recent = [r for r in account.requests if r.status == "pending" or max(r.days) >= account.today - _RECENT]
    recent.sort(key=lambda r: (r.status != "pending", max(r.days) < account.today, not r.holds_days))
    views = [request_view(sitting, account, request) for request in recent[:_MOST_REQUESTS]]
    return Requests(views, len(recent) - len(views), _to_decide(sitting, account.person.id), wanted_to_change)


def _to_decide(sitting: Sitting, person_id: int) -> list[RequestView]:
    asked = [request for request in pending_requests(sitting) if person_id in request.asked]
    views = (decidable_request(sitting, r.id, person_id, r.step) for r in asked[:_MOST_REQUESTS])
    return [view for view in views if view]


def holidays(account: Account) -> Holidays:
    coming = account.calendar.holidays_between(account.today, account.today + timedelta(days=365))
    return Holidays({day: holiday.name for day, holiday in list(coming.items())[:_MOST_HOLIDAYS]})


def ask_hr(sitting: Sitting, account: Account, *, about_others: bool) -> AskHr:
    team = hr_team(sitting, account.today)
    return AskHr([f"{p.name} ({p.email})" for p in team if p.id != account.person.id], about_others)


def help_for(account: Account) -> Help:
    return Help([account.policy.label(key) for key in account.policy.leave_types])
