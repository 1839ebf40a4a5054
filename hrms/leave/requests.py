"""A leave request, and finding one in the record."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import Row, bindparam, select

from hrms.calendars.days import Days
from hrms.policy.schema import Step
from hrms.record import Sitting
from hrms.tables import requests

Status = Literal["pending", "approved", "denied", "withdrawn", "cancelled"]

_EVERY = select(requests).order_by(requests.c.first_day, requests.c.number)
_BY_ID = _EVERY.where(requests.c.id == bindparam("value"))
_BY_PERSON = _EVERY.where(requests.c.person_id == bindparam("value"))


@dataclass(frozen=True)
class Request:
    id: str
    reference: str  # what people call it
    person_id: int
    leave_type: str
    days: Days
    reason: str | None
    status: Status
    steps: tuple[Step, ...]
    step: int
    asked: tuple[int, ...]
    decided_by: int | None
    decision_note: str | None
    imported: bool

    @property
    def holds_days(self) -> bool:
        return self.status in ("pending", "approved")

    @property
    def awaits_decision(self) -> bool:
        return self.status == "pending" and self.step < len(self.steps)

    @property
    def awaits_booking(self) -> bool:
        """Every approval has been given, but the booking has not been written yet."""
        return self.status == "pending" and not self.awaits_decision


def find_request(sitting: Sitting, request_id: str) -> Request | None:
    row = sitting.db.execute(_BY_ID, {"value": request_id}).first()
    return _request(row) if row else None


def request_by_id(sitting: Sitting, request_id: str) -> Request:
    return _request(sitting.db.execute(_BY_ID, {"value": request_id}).one())


def requests_of(sitting: Sitting, person_id: int) -> list[Request]:
    return list(map(_request, sitting.db.execute(_BY_PERSON, {"value": person_id})))


def pending_requests(sitting: Sitting) -> list[Request]:
    return list(map(_request, sitting.db.execute(_EVERY.where(requests.c.status == "pending"))))


def every_request(sitting: Sitting) -> list[Request]:
    return list(map(_request, sitting.db.execute(_EVERY)))


def day_columns(days: Days) -> dict[str, object]:
    stored = {day.isoformat(): part for day, part in sorted(days.items())}
    return {"days": stored, "first_day": min(days), "last_day": max(days)}


def _request(row: Row[Any]) -> Request:
    return Request(
        id=row.id,
        reference=row.external_id or f"L-{row.number}",
        person_id=row.person_id,
        leave_type=row.leave_type,
        days={date.fromisoformat(day): part for day, part in row.days.items()},
        reason=row.reason,
        status=row.status,
        steps=tuple(row.steps),
        step=row.step,
        asked=tuple(row.asked),
        decided_by=row.decided_by,
        decision_note=row.decision_note,
        imported=row.recorded_in is not None,
    )
