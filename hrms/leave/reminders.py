"""What open sickness calls for as its days go by. Each reminder is a receipt, so it is sent once."""

from collections.abc import Iterator

from hrms.leave import sickness
from hrms.leave.account import Account, load_account
from hrms.leave.requests import Request, open_sickness
from hrms.leave.writes import locked
from hrms.receipts import Kind, receipts_of
from hrms.record import Sitting


def remind_of_open_sickness(sitting: Sitting) -> None:
    for stored in open_sickness(sitting):
        account = load_account(sitting, stored.person_id)
        if any(_owed(sitting, account, stored.id)):  # mostly nothing is, which spares the lock
            writer = locked(sitting, stored.person_id)
            for kind, about in list(_owed(sitting, writer.account, stored.id)):
                writer.issue(stored, kind, about=about)


def _owed(sitting: Sitting, account: Account, request_id: str) -> Iterator[tuple[Kind, str | None]]:
    request = account.request(request_id)
    if request and request.open_ended and account.calendar.is_worked(account.today):
        sent = {(one.kind, one.detail.get("about")) for one in receipts_of(sitting, request_id)}
        yield from (due for due in _due(account, request) if due not in sent)


def _due(account: Account, request: Request) -> Iterator[tuple[Kind, str | None]]:
    if sickness.uncovered(account, request):
        yield "overdrawn", None
    if sickness.certificate_reminder(account, request):
        yield "reminded", "certificate"
    # Someone who forgot to say that they are back would otherwise be charged for ever.
    if weeks := (max(request.days) - min(request.days)).days // 7:
        yield "reminded", f"week {weeks}"
