"""Slack accounts to people and back, by e-mail address."""

import time
from collections.abc import Sequence
from typing import TypeGuard

from slack_sdk.errors import SlackApiError

from bot.directory import accounts
from bot.directory.accounts import Account
from bot.directory.members import Member, member_from
from bot.directory.members import Stranger as Stranger
from bot.slack.client import CLOSED, UNREACHABLE, Workspace, error_code
from hrms.calendars.work_calendar import today_for
from hrms.people.directory import find_person, person_by_email
from hrms.people.person import Person
from hrms.people.reach import Why, mark_reachable, mark_unreachable
from hrms.policy.versions import policy_history
from hrms.record import Record, Sitting

_TRUSTED_SECONDS = 3600  # events keep the accounts true; this bounds the harm of one that never came


class Identity:
    """Goes by the stored accounts while they can be trusted, and asks Slack otherwise."""

    def __init__(self, workspace: Workspace, record: Record) -> None:
        self.workspace = workspace
        self._record = record
        self._started_at = time.time()  # events may have been missed until now

    def person_for(self, user_id: str) -> Person | Stranger:
        with self._record.open() as sitting:
            account = accounts.find_account(sitting.db, user_id)
            if account and account.email and not account.is_closed:
                is_theirs = account == self._trusted(accounts.accounts_at(sitting.db, account.email))
                if is_theirs and isinstance(person := _person_at(sitting, account.email), Person):
                    return person
        member = self._ask_about(user_id)
        if account and not (_is_live(member) and member.email == account.email):
            self._check_address(account.email)  # its event will now look like old news
        return member if isinstance(member, Stranger) else self._welcome(member)

    def user_for(self, person: Person) -> str | None:
        """None if they have no live account in our workspace."""
        account = self._account_of(person)
        return account.user_id if account else None

    def channel_for(self, person: Person) -> str | None:
        """Their DM with the bot. None if they can't be messaged, which the record then knows too."""
        if (account := self._account_of(person)) is None:
            return None
        return account.channel or self._open_dm(account)

    def refused(self, channel: str) -> None:
        """Slack would not take a post there. If it is someone's DM, finds out why."""
        with self._record.open() as sitting:
            account = accounts.account_behind(sitting.db, channel)
        if account:
            self._open_dm(account, refused=channel)

    def follow(self, user_id: str, earlier_email: str | None) -> None:
        """After a change to an account: who can be reached at its address, and at the one it had?"""
        member = self._ask_about(user_id)
        for email in {earlier_email, member.email if isinstance(member, Member) else None}:
            self._check_address(email)

    def check(self, person: Person) -> Account | None:
        """Records whether they can be reached. Only Slack's answer about this very address says no."""
        account = self._search(person.email)
        with self._record.open() as sitting:
            if account and not account.is_closed:
                mark_reachable(sitting, person.id)
            else:
                why = "no_dm" if account else why_missing(accounts.accounts_at(sitting.db, person.email))
                mark_unreachable(sitting, person.id, why, person.email)
        return account

    def _check_address(self, email: str | None) -> None:
        with self._record.open() as sitting:
            person = person_by_email(sitting, email) if email else None
        if person:
            self.check(person)

    def _account_of(self, person: Person) -> Account | None:
        return self._trusted(self._stored_at(person.email)) or self.check(person)

    def _trusted(self, at_one_address: Sequence[Account]) -> Account | None:
        live = [account for account in at_one_address if not account.is_deactivated]
        if len(live) != 1 or live[0].in_doubt:
            return None
        return live[0] if live[0].heard_at >= max(self._started_at, time.time() - _TRUSTED_SECONDS) else None

    def _stored_at(self, email: str) -> list[Account]:
        with self._record.open() as sitting:
            return accounts.accounts_at(sitting.db, email)

    def _search(self, email: str) -> Account | None:
        """By id where it can, since Slack allows twice as many of those calls."""
        if account := self._trusted(stored := self._stored_at(email)):
            return account
        answers = [self._ask_about(account.user_id) for account in stored if not account.is_deactivated]
        member = next((one for one in answers if _is_live(one) and one.email == email), None)
        if (member := member or self._look_up(email)) is None:
            return None
        with self._record.open() as sitting:
            return accounts.find_account(sitting.db, member.user_id)

    def _ask_about(self, user_id: str) -> Member | Stranger:
        asked_at = time.time()
        try:
            member = member_from(self.workspace.client.users_info(user=user_id)["user"], self.workspace)
        except SlackApiError as error:
            if error_code(error) not in UNREACHABLE:
                raise
            member = Stranger.OUTSIDER
        with self._record.open() as sitting:
            if isinstance(member, Member):
                accounts.store(sitting.db, [member], asked_at)
            else:
                accounts.forget(sitting.db, user_id)
        return member

    def _look_up(self, email: str) -> Member | None:
        asked_at = time.time()
        try:
            member = member_from(
                self.workspace.client.users_lookupByEmail(email=email)["user"], self.workspace
            )
        except SlackApiError as error:
            if error_code(error) not in UNREACHABLE:
                raise
            return None
        if isinstance(member, Member):
            with self._record.open() as sitting:
                accounts.store(sitting.db, [member], asked_at)
        return member if _is_live(member) else None

    def _welcome(self, member: Member) -> Person | Stranger:
        """Someone who is using the bot can be reached, whatever was found before."""
        if member.is_deactivated or not member.email:
            return Stranger.LEFT if member.is_deactivated else Stranger.NO_EMAIL
        with self._record.open() as sitting:
            if isinstance(person := _person_at(sitting, member.email), Person):
                accounts.reopen(sitting.db, member.user_id)
                mark_reachable(sitting, person.id)
        return person

    def _open_dm(self, account: Account, refused: str | None = None) -> str | None:
        try:
            opened = self.workspace.client.conversations_open(users=account.user_id)["channel"]["id"]
        except SlackApiError as error:
            if error_code(error) not in CLOSED:
                raise
            opened = None
        channel = None if opened == refused else opened  # a reinstalled app has new DMs
        with self._record.open() as sitting:
            accounts.note_dm(sitting.db, account.user_id, channel)
        if account.is_closed or channel is None:
            self.follow(account.user_id, account.email)
        return channel


def is_anothers_dm(sitting: Sitting, channel: str, person_id: int) -> bool:
    """It was theirs once, but the address has since changed, in Slack or on record."""
    account = accounts.account_behind(sitting.db, channel)
    return bool(account and (person := find_person(sitting, person_id)) and person.email != account.email)


def why_missing(at_their_address: Sequence[Account]) -> Why:
    return "deactivated" if any(account.is_deactivated for account in at_their_address) else "not_in_slack"


def _is_live(member: Member | Stranger) -> TypeGuard[Member]:
    return isinstance(member, Member) and not member.is_deactivated


def _person_at(sitting: Sitting, email: str) -> Person | Stranger:
    if (person := person_by_email(sitting, email)) is None:
        return Stranger.UNKNOWN
    today = today_for(person, policy_history(sitting).current, sitting.now)
    return Stranger.LEFT if person.has_left_by(today) else person
