"""Since when each approver has had a request. Authority is never read from here."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, update

from hrms.approvals.tables import askings
from hrms.leave.requests import Request, requests_among
from hrms.record import Sitting
from hrms.tables import requests

_MOST_NAMED = 1000

_OF_ONE = askings.c.request_id == bindparam("request")
_DROP = delete(askings).where(_OF_ONE, askings.c.person_id == bindparam("person"))
_ADD = insert(askings)
_SELECT = select(*askings.c["request_id", "person_id", "since", "reminded_at"])
_WITH_ONE = (
    select(requests.c.id)
    .join_from(askings, requests)
    .where(askings.c.person_id == bindparam("person"), requests.c.voided_in.is_(None))
)


class Asking(NamedTuple):
    request_id: str
    person_id: int
    since: datetime
    reminded_at: datetime | None


def note_asked(sitting: Sitting, request: Request, now_asked: Collection[int]) -> None:
    """Those who already had it keep their time. `request` is as it stood before."""
    if gone := [{"request": request.id, "person": one} for one in request.asked if one not in now_asked]:
        sitting.db.execute(_DROP, gone)
    if new := [one for one in now_asked if one not in request.asked]:
        sitting.db.execute(
            _ADD, [{"request_id": request.id, "person_id": one, "since": sitting.now} for one in new]
        )


def start_afresh(sitting: Sitting, request_id: str) -> None:
    sitting.db.execute(
        update(askings).where(askings.c.request_id == request_id).values(since=sitting.now, reminded_at=None)
    )


def mark_reminded(sitting: Sitting, asking: Asking) -> bool:
    """False if another process got there first, or the request has moved on."""
    unchanged = update(askings).where(
        askings.c.request_id == asking.request_id,
        askings.c.person_id == asking.person_id,
        askings.c.since == asking.since,
        askings.c.reminded_at.is_(None),
    )
    return bool(sitting.db.execute(unchanged.values(reminded_at=sitting.now)).rowcount)


def askings_of(sitting: Sitting, request_id: str) -> list[Asking]:
    return [Asking(*row) for row in sitting.db.execute(_SELECT.where(_OF_ONE), {"request": request_id})]


def askings_by_request(sitting: Sitting, request_ids: Collection[str]) -> dict[str, list[Asking]]:
    """Of those requests at least. For a great many, it is quicker to read them all."""
    query = (
        _SELECT.where(askings.c.request_id.in_(request_ids)) if len(request_ids) <= _MOST_NAMED else _SELECT
    )
    by_request = defaultdict(list)
    for row in sitting.db.execute(query):
        by_request[row.request_id].append(Asking(*row))
    return by_request


def asked_of(sitting: Sitting, person_id: int, most: int | None = None) -> list[Request]:
    """The leave that starts soonest first."""
    soonest = _WITH_ONE.order_by(requests.c.first_day, requests.c.number).limit(most)
    ids = sitting.db.scalars(soonest, {"person": person_id}).all()
    return requests_among(sitting, ids) if ids else []


def count_asked_of(sitting: Sitting, person_id: int) -> int:
    return sitting.db.scalar(_WITH_ONE.with_only_columns(func.count()), {"person": person_id}) or 0
