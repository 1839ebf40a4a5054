"""Slack accounts to people and back, by e-mail address."""

import time
from enum import Enum, auto
from typing import Any

from slack_sdk.errors import SlackApiError

from bot.slack.client import UNREACHABLE, Workspace, error_code
from hrms.calendars.work_calendar import today_for
from hrms.people.directory import person_by_email
from hrms.people.person import Person
from hrms.policy.versions import policy_history
from hrms.record import Record

_REMEMBERED_SECONDS = 3600  # spares Slack's rate limit; only the address is kept, never who has it


class Stranger(Enum):
    BOT = auto()
    OUTSIDER = auto()
    NO_EMAIL = auto()
    UNKNOWN = auto()
    LEFT = auto()


class Identity:
    def __init__(self, workspace: Workspace, record: Record) -> None:
        self._workspace = workspace
        self._record = record
        self._emails: dict[str, tuple[str, float]] = {}

    def person_for(self, user_id: str) -> Person | Stranger:
        email, heard_at = self._emails.get(user_id, ("", 0.0))
        is_fresh = email and time.monotonic() - heard_at < _REMEMBERED_SECONDS
        if is_fresh and isinstance(person := self._person_at(email), Person):
            return person
        found = self._email_of(user_id)
        if isinstance(found, Stranger):
            return found
        self._emails[user_id] = (found, time.monotonic())
        return self._person_at(found)

    def channel_for(self, person: Person) -> str | None:
        """Their DM with the bot, or None if they have no live account in our workspace."""
        client = self._workspace.client
        try:
            user = client.users_lookupByEmail(email=person.email)["user"]
            if user.get("deleted") or user.get("is_bot") or not self._is_ours(user):
                return None
            return str(client.conversations_open(users=user["id"])["channel"]["id"])
        except SlackApiError as error:
            if error_code(error) in UNREACHABLE:
                return None
            raise

    def _email_of(self, user_id: str) -> str | Stranger:
        try:
            user = self._workspace.client.users_info(user=user_id)["user"]
        except SlackApiError as error:
            if error_code(error) in UNREACHABLE:
                return Stranger.OUTSIDER
            raise
        if user.get("is_bot"):
            return Stranger.BOT
        if not self._is_ours(user):  # another workspace's admin can give a member any address
            return Stranger.OUTSIDER
        return (user.get("profile") or {}).get("email") or Stranger.NO_EMAIL

    def _is_ours(self, user: dict[str, Any]) -> bool:
        ours = self._workspace
        enterprise_id = (user.get("enterprise_user") or {}).get("enterprise_id")
        return user.get("team_id") == ours.team_id or bool(
            enterprise_id and enterprise_id == ours.enterprise_id
        )

    def _person_at(self, email: str) -> Person | Stranger:
        with self._record.open() as sitting:
            if (person := person_by_email(sitting, email)) is None:
                return Stranger.UNKNOWN
            today = today_for(person, policy_history(sitting).current, sitting.now)
        return Stranger.LEFT if person.has_left_by(today) else person
