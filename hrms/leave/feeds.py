"""Private calendar feeds: the tokens that open them, and the absences that they hold."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from sqlalchemy import Column, Date, ForeignKey, Table, Text, delete, insert, select

from hrms.calendars.work_calendar import today_for
from hrms.leave.absences import Absence, away
from hrms.leave.teams import team_around
from hrms.people.directory import find_person, lock_person
from hrms.people.person import Person
from hrms.people.reach import unreachable
from hrms.policy.versions import policy_history
from hrms.receipts import issue
from hrms.record import Sitting
from hrms.tables import metadata

Scope = Literal["own", "team"]

_WEEKS_BACK = 4
_AHEAD = timedelta(days=365)

feeds = Table(
    "calendar_feeds",
    metadata,
    Column("person_id", ForeignKey("people.id"), primary_key=True),
    Column("scope", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # of the token: a copy of the database opens no feed
    Column("given_on", Date, nullable=False),
)


@dataclass(frozen=True)
class Feed:
    scope: Scope
    today: date
    absences: list[Absence]


def give_token(sitting: Sitting, person: Person, scope: Scope) -> str:
    """It takes the place of their last one, and can't be looked up again."""
    token = secrets.token_urlsafe(32)
    change = "renewed" if _remove(sitting, person, scope) else "given"
    row = {"person_id": person.id, "scope": scope, "given_on": _today(sitting, person)}
    sitting.db.execute(insert(feeds), {**row, "digest": _digest(token)})
    _note(sitting, person, scope, change)
    return token


def revoke_token(sitting: Sitting, person: Person, scope: Scope) -> None:
    if _remove(sitting, person, scope):
        _note(sitting, person, scope, "revoked")


def live_tokens(sitting: Sitting, person: Person) -> dict[Scope, date]:
    """The day on which each was given."""
    rows = sitting.db.execute(select(feeds).where(feeds.c.person_id == person.id)).all()
    return {row.scope: row.given_on for row in rows if _is_live(sitting, person, row.given_on)}


def feed_behind(sitting: Sitting, token: str) -> Feed | None:
    row = sitting.db.execute(select(feeds).where(feeds.c.digest == _digest(token))).first()
    owner = find_person(sitting, row.person_id) if row else None
    if not (row and owner and _is_live(sitting, owner, row.given_on)):
        return None
    today = _today(sitting, owner)
    people = [owner] if row.scope == "own" else team_around(sitting, owner, today).colleagues
    monday = today - timedelta(days=today.weekday(), weeks=_WEEKS_BACK)
    return Feed(row.scope, today, away(sitting, people, monday, today + _AHEAD))


def _is_live(sitting: Sitting, owner: Person, given_on: date) -> bool:
    """Leaving ends it for good: a rehire doesn't wake a link that has lain about in between."""
    today = _today(sitting, owner)
    has_left = owner.has_left_by(today) or any(given_on <= one.last_day < today for one in owner.employments)
    return not has_left and unreachable(sitting, [owner.id]).get(owner.id) != "deactivated"


def _remove(sitting: Sitting, person: Person, scope: Scope) -> bool:
    lock_person(sitting, person.id)
    theirs = delete(feeds).where(feeds.c.person_id == person.id, feeds.c.scope == scope)
    return sitting.db.execute(theirs).rowcount > 0


def _note(sitting: Sitting, person: Person, scope: Scope, change: str) -> None:
    issue(
        sitting,
        "subscribed",
        policy_version=policy_history(sitting).latest.number,
        actor_id=person.id,
        person_id=person.id,
        quiet=True,
        feed=scope,
        change=change,
    )


def _today(sitting: Sitting, person: Person) -> date:
    return today_for(person, policy_history(sitting).current, sitting.now)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
