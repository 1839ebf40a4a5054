"""What each job does."""

import hashlib
import logging
from dataclasses import dataclass

from bot.jobs.announcing import Announcer, announcement
from bot.jobs.kinds import Advance, Announce, Command, DirectMessage, Job, Reindex, ShowHome
from bot.jobs.queue import Queue
from bot.jobs.retrying import through_outages
from bot.slack import notices
from bot.slack.answers import answer_message, help_message, home_view
from bot.slack.blocks import Message, say
from bot.slack.identity import Identity, Stranger
from bot.slack.sender import Sender
from graph import lookups
from graph.replies import Drafted, ForDraft, Stale
from graph.threads import Threads
from handbook.errors import HandbookError
from handbook.library import Handbook
from hrms.leave.account import load_account
from hrms.people.person import Person
from hrms.receipts import receipts_of
from hrms.record import Record

_log = logging.getLogger(__name__)


class JobFailed(Exception):
    """Stands in for the real error in the queue's tables, which must not keep what that one quotes."""


@dataclass(frozen=True)
class Worker:
    record: Record
    threads: Threads
    handbook: Handbook
    queue: Queue
    identity: Identity
    sender: Sender
    announcer: Announcer

    def run(self, job: Job) -> None:
        try:
            through_outages(job.key, lambda: self._do(job))
        except Exception:
            reference = hashlib.sha256(job.key.encode()).hexdigest()[:8]
            _log.exception("Job %s failed; its reference is %s", job.key, reference)
            self._apologise(job, notices.failure_notice(reference))
            raise JobFailed(reference) from None

    def _do(self, job: Job) -> None:
        match job:
            case DirectMessage():
                self._reply(job)
            case Advance():
                self._advance(job)
            case Announce():
                self.announcer.announce(job)
            case Command():
                self._command(job)
            case ShowHome():
                self._show_home(job)
            case Reindex():
                self._reindex(job)

    def _apologise(self, job: Job, message: Message) -> None:
        try:
            if isinstance(job, Command):
                self.sender.respond(job.response_url, message)
            elif job.channel:
                self.sender.post(f"{job.key}:failed", job.channel, message)
        except Exception:
            _log.exception("The person behind job %s could not be told", job.key)

    def _reply(self, job: DirectMessage) -> None:
        person = self.identity.person_for(job.user)
        if isinstance(person, Stranger):
            if person is not Stranger.BOT:
                self.sender.post(job.key, job.channel, notices.stranger_notice(person))
            return
        if job.unread:
            self.sender.post(job.key, job.channel, notices.unread_notice(job.unread))
            return
        try:
            reply = self.threads.receive(job.key, person.id, job.text)
        except HandbookError as error:
            _log.error("The handbook can't be searched: %s", error)
            self.sender.post(
                job.key, job.channel, say("I can't search the handbook just now. Please ask HR.")
            )
            return
        match reply:
            case Drafted():
                self.announcer.post_card(job.key, job.channel, reply.request_id)
            case ForDraft(request_id=request_id, action=action):
                key, user, channel = f"{job.key}:advance", job.user, job.channel
                self.queue.add(
                    Advance(
                        key=key, user=user, channel=channel, request_id=request_id, action=action, typed=True
                    )
                )
            case _:
                self.sender.post(job.key, job.channel, answer_message(reply))

    def _advance(self, job: Advance) -> None:
        person = self.identity.person_for(job.user) if job.user else None
        if isinstance(person, Stranger):
            if person is not Stranger.BOT:
                self._whisper(job, notices.stranger_notice(person))
            return
        person_id = person.id if person else None
        refusal = (
            self.threads.advance(job.request_id, job.action, person_id, job.key) if job.action else Stale()
        )
        with self.record.open() as sitting:
            news = [receipt for receipt in receipts_of(sitting, job.request_id) if not receipt.announced]
        self.queue.add(*map(announcement, news))
        if job.typed and job.channel and not refusal:
            self.announcer.post_card(job.key, job.channel, job.request_id)
        self.announcer.redraw(job.request_id)
        if refusal:
            self._whisper(job, notices.refusal_notice(refusal))

    def _whisper(self, job: Advance, message: Message) -> None:
        if job.user:
            self.sender.whisper(job.user, message)

    def _command(self, job: Command) -> None:
        person = self.identity.person_for(job.user)
        if isinstance(person, Stranger):
            self.sender.respond(job.response_url, notices.stranger_notice(person))
        elif job.word == "reindex":
            self._begin_reindex(job, person)
        else:
            self.sender.respond(job.response_url, self._looked_up(job.word, person))

    def _looked_up(self, word: str, person: Person) -> Message:
        with self.record.open() as sitting:
            account = load_account(sitting, person.id)
            if word == "balance":
                return answer_message(lookups.balances(account))
            if word == "status":
                return answer_message(lookups.requests(sitting, account))
        return help_message(lookups.help_for(account).leave_labels, may_reindex=person.may_operate)

    def _begin_reindex(self, job: Command, person: Person) -> None:
        channel = self.identity.channel_for(person) if person.may_operate else None
        if channel is None:
            self.sender.respond(job.response_url, say("Only HR and admins can reindex the handbook."))
            return
        promise = "Reindexing the handbook. Questions are answered from the old index until I report back."
        self.sender.respond(job.response_url, say(promise))
        self.queue.add(Reindex(key=f"{job.key}:reindex", user=job.user, channel=channel))

    def _reindex(self, job: Reindex) -> None:
        try:
            report = notices.reindex_report(self.handbook.reindex())
        except HandbookError as error:
            report = notices.reindex_failure(str(error))
        # Retried by itself: a second reindex would report that nothing had changed.
        through_outages(job.key, lambda: self.sender.post(job.key, job.channel, report))

    def _show_home(self, job: ShowHome) -> None:
        person = self.identity.person_for(job.user)
        if isinstance(person, Stranger):
            self.sender.show_home(
                job.user, {"type": "home", "blocks": notices.stranger_notice(person).blocks}
            )
            return
        with self.record.open() as sitting:
            account = load_account(sitting, person.id)
            view = home_view(lookups.balances(account), lookups.requests(sitting, account))
        self.sender.show_home(job.user, view)
