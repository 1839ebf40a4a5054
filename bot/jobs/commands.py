"""The jobs for /hr and for the Home tab. None of them enters the graph."""

from dataclasses import dataclass

from bot.jobs.kinds import Command, Reindex, ShowHome
from bot.jobs.queue import Queue
from bot.jobs.retrying import through_outages
from bot.slack import notices
from bot.slack.answers import answer_message, help_message, home_view
from bot.slack.blocks import Message, say
from bot.slack.identity import Identity, Stranger
from bot.slack.sender import Sender
from graph import lookups
from handbook.errors import HandbookError
from handbook.library import Handbook
from hrms.leave.account import load_account
from hrms.people.person import Person
from hrms.record import Record


@dataclass(frozen=True)
class Commands:
    record: Record
    handbook: Handbook
    queue: Queue
    identity: Identity
    sender: Sender

    def command(self, job: Command) -> None:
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

    def reindex(self, job: Reindex) -> None:
        try:
            report = notices.reindex_report(self.handbook.reindex())
        except HandbookError as error:
            report = notices.reindex_failure(str(error))
        # Retried by itself: a second reindex would report that nothing had changed.
        through_outages(job.key, lambda: self.sender.post(job.key, job.channel, report))

    def show_home(self, job: ShowHome) -> None:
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
