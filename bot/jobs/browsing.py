"""The jobs for the buttons under a handbook answer."""

from dataclasses import dataclass

from bot.jobs.kinds import Rate, ReadSection
from bot.slack.handbook import rating_thanks, section_message
from bot.slack.identity import Identity
from bot.slack.sender import Sender
from graph.askers import asker_for
from graph.ratings import rate
from handbook.library import Handbook
from hrms.leave.account import load_account
from hrms.people.person import Person
from hrms.record import Record


@dataclass(frozen=True)
class Browsing:
    record: Record
    handbook: Handbook
    identity: Identity
    sender: Sender

    def read_section(self, job: ReadSection) -> None:
        """As the clicker may see it today, whoever the button was drawn for."""
        person = self.identity.person_for(job.user)
        if isinstance(person, Person) and (channel := self.identity.channel_for(person)):
            with self.record.open() as sitting:
                asker = asker_for(sitting, load_account(sitting, person.id))
            self.sender.post(job.key, channel, section_message(self.handbook.section(job.section, asker)))

    def rate(self, job: Rate) -> None:
        if isinstance(self.identity.person_for(job.user), Person):
            with self.record.open() as sitting:
                rate(sitting, job.answer, job.question, helpful=job.helpful)
            self.sender.whisper(job.user, rating_thanks(helpful=job.helpful))
