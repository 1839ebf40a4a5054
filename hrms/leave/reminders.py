"""What open sickness calls for as its days go by. Each reminder is a receipt, so it is sent once."""

from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import select

from hrms.leave import sickness
from hrms.leave.account import Account, accounts_of
from hrms.leave.requests import Request, open_sickness
from hrms.leave.writes import locked
from hrms.people.directory import everyone
from hrms.receipts import Kind, receipts_of
from hrms.record import Sitting
from hrms.tables import requests

_FROM_HOUR = 9


def remind_of_open_sickness(sitting: Sitting) -> None:
    if not (still_open := open_sickness(sitting)):
        return
    sick = everyone(sitting, among=select(requests.c.person_id).where(requests.c.open_ended))
    accounts = {account.person.id: account for account in accounts_of(sitting, sick)}
    for stored in sorted(still_open, key=lambda one: one.person_id):
        account = accounts.get(stored.person_id)
        if account and _owed(sitting, account, stored.id):  # mostly nothing is, which spares the lock
            writer = locked(sitting, stored.person_id)
            owed = _owed(sitting, writer.account, stored.id)
            for place, (kind, about) in enumerate(owed):
                is_said_already = any(
                    kind == earlier for earlier, _ in owed[:place]
                )  # one message has it all
                writer.issue(stored, kind, quiet=is_said_already, about=about)


def _owed(sitting: Sitting, account: Account, request_id: str) -> list[tuple[Kind, str | None]]:
    request = account.request(request_id)
    if not (request and request.open_ended and _is_working_time(sitting, account)):
        return []
    # Today is not counted: they may be about to say that they are back.
    if not (gone_by := {day: part for day, part in request.days.items() if day < account.today}):
        return []
    sent = {(one.kind, one.detail.get("about")) for one in receipts_of(sitting, request_id)}
    return [due for due in _due(account, replace(request, days=gone_by)) if due not in sent]


def _is_working_time(sitting: Sitting, account: Account) -> bool:
    zone = account.policy.zone_at(account.person.terms_on(account.today).location)
    return account.calendar.is_worked(account.today) and sitting.now.astimezone(zone).hour >= _FROM_HOUR


def _due(account: Account, request: Request) -> Iterator[tuple[Kind, str | None]]:
    if sickness.uncovered(account, request):
        yield "overdrawn", None
    if sickness.certificate_reminder(account, request):
        yield "reminded", "certificate"
    # Someone who forgot to say that they are back would otherwise be charged for ever.
    if weeks := (account.today - min(request.days)).days // 7:
        yield "reminded", f"week {weeks}"
