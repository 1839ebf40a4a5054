"""Reading Slack's member list a few pages at a time, and then asking after whoever was not in it.

No step sleeps. Each stores how far it got and when the next may begin, and a sweep starts that one.
"""

import logging
import time
from dataclasses import dataclass, field
from datetime import datetime
from http.client import HTTPException
from typing import Literal

from slack_sdk.errors import SlackApiError
from sqlalchemy import Connection, select, update

from bot.directory import accounts
from bot.directory.members import page_of_members
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.client import error_code, seconds_to_wait
from bot.slack.identity import why_missing
from bot.tables import listing
from hrms.people.directory import find_person
from hrms.people.reach import mark_reachable, unreachable
from hrms.people.staff import last_change_of_people, roll
from hrms.policy.versions import policy_history
from hrms.record import Sitting

_log = logging.getLogger(__name__)

# Slack allows 20 pages a minute, and 50 look-ups, half of which are left for messages.
_PAGES_IN_A_STEP = 8
_LOOKUPS_IN_A_STEP = 10
_PAUSE_SECONDS = 25  # just short of a sweep
_PAUSE_AFTER_A_REFUSAL_SECONDS = 600


class ReadMembers(Job):
    lane = "long"

    kind: Literal["read_members"] = "read_members"

    @property
    def partition(self) -> str:
        return "directory"


@dataclass(frozen=True)
class Progress:
    stage: Literal["reading", "checking", "done"]
    cursor: str | None  # Slack's while reading; the last person's id while checking
    steps: int
    is_wanted: bool
    occasion: str
    begun_at: float
    not_before: float
    read_at: datetime | None


def progress_of(db: Connection) -> Progress:
    return Progress(**db.execute(select(listing)).mappings().one())


@dataclass
class Listing:
    kit: Kit
    _has_swept: bool = field(default=False, init=False)

    def sweep(self) -> None:
        self.go_on(afresh=not self._has_swept)
        self._has_swept = True

    def go_on(self, *, afresh: bool) -> ReadMembers | None:
        """Queues the next step, if one is due. A reading that is under way is finished first."""
        with self.kit.record.open() as sitting:
            if afresh:
                _set(sitting.db, is_wanted=True)
            at = progress_of(sitting.db)
            if time.time() < at.not_before or (at.stage == "done" and not _is_due(sitting, at)):
                return None
        self.kit.queue.add(job := ReadMembers(key=f"directory:{at.steps}"))
        return job

    def step(self, _: ReadMembers) -> None:
        self._note(steps=listing.c.steps + 1)  # first, so that a step which dies has a successor
        if time.time() < self._progress().not_before:
            return
        self._pause(_PAUSE_SECONDS)
        try:
            self._begin_if_due()
            if self._read() and self._check():
                self._note(stage="done", cursor=None, not_before=0)
        except SlackApiError as error:
            self._back_off(error)
        except (OSError, HTTPException) as error:
            _log.warning("Slack's member list met %s; it will be read on", type(error).__name__)

    def _begin_if_due(self) -> None:
        with self.kit.record.open() as sitting:
            if (at := progress_of(sitting.db)).stage != "reading" and _is_due(sitting, at):
                fresh = {"occasion": _occasion(sitting), "is_wanted": False, "begun_at": time.time()}
                _set(sitting.db, stage="reading", cursor=None, **fresh)

    def _read(self) -> bool:
        """True once the last page is stored."""
        for _ in range(_PAGES_IN_A_STEP):
            if (at := self._progress()).stage != "reading":
                return True
            asked_at = time.time()
            members, cursor = page_of_members(self.kit.identity.workspace, at.cursor)
            with self.kit.record.open() as sitting:
                accounts.store(sitting.db, members, asked_at)
                ended = {} if cursor else {"stage": "checking", "read_at": sitting.now}
                _set(sitting.db, cursor=cursor, **ended)
        self._pause(_PAUSE_SECONDS)
        return self._progress().stage != "reading"

    def _check(self) -> bool:
        """True once nobody is left to ask after."""
        with self.kit.record.open() as sitting:
            back, doubtful = _compared(sitting, progress_of(sitting.db))
            for person_id in back:
                mark_reachable(sitting, person_id)
        for person_id in doubtful[:_LOOKUPS_IN_A_STEP]:
            with self.kit.record.open() as sitting:
                person = find_person(sitting, person_id)
            if person:
                self.kit.identity.check(person)
            self._note(cursor=str(person_id))
        return len(doubtful) <= _LOOKUPS_IN_A_STEP

    def _back_off(self, error: SlackApiError) -> None:
        code, asked = error_code(error), seconds_to_wait(error)
        if code == "invalid_cursor":  # they expire
            self._note(cursor=None)
        else:
            self._pause(_PAUSE_AFTER_A_REFUSAL_SECONDS if asked is None else asked or _PAUSE_SECONDS)
        _log.warning("Slack's member list met %s; it will be read on", code)

    def _progress(self) -> Progress:
        with self.kit.record.open() as sitting:
            return progress_of(sitting.db)

    def _pause(self, seconds: float) -> None:
        self._note(not_before=time.time() + seconds)

    def _note(self, **values: object) -> None:
        with self.kit.record.open() as sitting:
            _set(sitting.db, **values)


def _compared(sitting: Sitting, at: Progress) -> tuple[list[int], list[int]]:
    """Who is marked but was in the list, and who was not in it and is not yet marked so."""
    by_email = accounts.by_address(accounts.every_account(sitting.db))
    marks, back, doubtful = unreachable(sitting), [], []
    for person in roll(sitting):
        theirs, mark = by_email.get(person.email, []), marks.get(person.id)
        live = [account for account in theirs if not account.is_deactivated]
        if len(live) == 1 and live[0].heard_at >= at.begun_at and not live[0].in_doubt:
            back += [person.id] if mark and not live[0].is_closed else []
        elif (
            not person.has_left and person.id > int(at.cursor or 0) and (live or mark != why_missing(theirs))
        ):
            doubtful.append(person.id)
    return back, doubtful


def _is_due(sitting: Sitting, at: Progress) -> bool:
    return at.is_wanted or at.occasion != _occasion(sitting)


def _occasion(sitting: Sitting) -> str:
    return f"{policy_history(sitting).company_today(sitting.now)} {last_change_of_people(sitting)}"


def _set(db: Connection, **values: object) -> None:
    db.execute(update(listing).values(values))
