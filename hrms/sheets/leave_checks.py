"""What is refused or pointed out in leave that a file adds. The policy's rules are not asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction

from hrms.calendars.days import ONE_DAY, whole_days
from hrms.calendars.weeks import Amount
from hrms.leave.account import Account
from hrms.leave.charges import gives_way_to_sickness
from hrms.leave.checks import clashes
from hrms.leave.requests import Request
from hrms.sheets.leave_matching import News, is_same_leave
from hrms.sheets.leave_rows import Leave
from hrms.sheets.sheet import Sheet
from hrms.wording import figure, measured, spoken_day


def check_news(sheet: Sheet, news: News, stated: Sequence[Leave], originals: Mapping[str, str]) -> None:
    """`originals` gives, for each move that is still waiting, the id of the leave that it would replace."""
    accounts: dict[int, Account] = {}
    closed = [(ending.leave, ending.outcome) for ending in news.endings.values() if ending.kept]
    added = [(one, replace(one.request, replaces=originals.get(one.fingerprint))) for one in news.added]
    for leave, request in closed + added:
        account = accounts.get(request.person_id) or leave.account.without(*_ended(leave.account, news))
        accounts[request.person_id] = _taking(sheet, leave, _run_on(request, account.today), account)
    rebooked = {(one.request.person_id, one.row["start"]) for one in stated if one.request.holds_days}
    for leave in news.added:
        account = accounts[leave.request.person_id]
        _check_hours(sheet, leave)
        _check_days(sheet, leave, account)
        if (leave.request.person_id, leave.row["start"]) not in rebooked:
            _point_out_idle_cancellation(sheet, leave, account)


def _ended(account: Account, news: News) -> list[str]:
    return [request.id for request in account.requests if request.id in news.endings]


def _run_on(request: Request, today: date) -> Request:
    later = whole_days(max(request.days) + ONE_DAY, today) if request.open_ended else {}
    return replace(request, days=request.days | later) if later else request


def _taking(sheet: Sheet, leave: Leave, request: Request, account: Account) -> Account:
    """With the request, unless it is refused or holds no days."""
    if request.open_ended and request.leave_type not in account.policy.sick_types:
        sheet.refuse(leave.row, "open_ended", "is only for sickness. Empty it, and give an end")
    elif request.holds_days and (found := _clashes(account, request)):
        day, other = min((min(days), other) for other, days in found.items())
        name = next(one.reference for one in account.requests if one.id == other)
        cure = "Correct or remove one"
        sheet.refuse(leave.row, "start", f"begins leave that overlaps {name} on {spoken_day(day)}. {cure}")
    elif request.holds_days:
        return replace(account, requests=[*account.requests, request])
    return account


def _clashes(account: Account, wanted: Request) -> dict[str, list[date]]:
    """A file tells history in any order, so leave may also come after the sickness that fell in it."""
    if not (found := clashes(account, wanted)) or wanted.leave_type in account.policy.sick_types:
        return found
    firm = {
        day: part
        for day, part in wanted.days.items()
        if not gives_way_to_sickness(wanted.leave_type, day, account.rules)
    }
    sickness = [one.id for one in account.requests if one.leave_type in account.policy.sick_types]
    return clashes(account.without(*sickness), wanted) | clashes(account, replace(wanted, days=firm))


def _check_hours(sheet: Sheet, leave: Leave) -> None:
    row, days, calendar = leave.row, leave.request.days, leave.account.calendar
    if not row["hours"] or set(days.values()) == {"full"}:
        return
    said = Fraction(row["hours"], 60)
    if len(days) == 1 or row["hours"] not in days.values():
        _point_out_charge(sheet, leave, Amount(said, "hours"), calendar.cost(days, "hours"))
    elif row["hours"] > max(calendar.shift_on(day).minutes for day in days):
        total = figure(calendar.cost(dict.fromkeys(days, "full"), "hours"))
        cure = "Empty it for whole days, or give a part of a day its own row"
        sheet.refuse(row, "hours", f"is neither one day's hours nor the {total} of all these days. {cure}")
    else:
        sheet.point_out(row, f"is read as {measured(said, 'hours')} on each of its days")


def _check_days(sheet: Sheet, leave: Leave, account: Account) -> None:
    """The calendar decides the charge, so what a row says of it is only a check."""
    said, request = leave.row["days"], leave.request
    if said is None or request.open_ended or figure(said) == figure(account.calendar.cost(request.days)):
        return
    cost = account.cost_of(request, "days")  # less what sickness gave back
    if said % 1 and not cost % 1 and set(request.days.values()) == {"full"}:
        cure = "Give a half day its own row, with am or pm under part, or import a half holiday first"
        sheet.refuse(leave.row, "days", f"has part of a day, but the row is for whole days. {cure}")
    else:
        _point_out_charge(sheet, leave, Amount(said), cost)


def _point_out_charge(sheet: Sheet, leave: Leave, said: Amount, cost: Fraction) -> None:
    if leave.request.holds_days and figure(said.number) != figure(cost):
        cure = "Check its dates, the holidays and this person's work_days"
        sheet.point_out(leave.row, f"says {measured(*said)}, and is charged {figure(cost)}. {cure}")


def _point_out_idle_cancellation(sheet: Sheet, leave: Leave, account: Account) -> None:
    """Without the request's id, such a row is only history. It is, when the file lists the rebooking too."""
    for request in account.requests:
        if request.holds_days and is_same_leave(leave, request):
            doubt = f"is {leave.status}, but {request.reference} still holds the same days"
            sheet.point_out(leave.row, f"{doubt}. Imported leave is cancelled by its id")
