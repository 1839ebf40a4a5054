"""The buttons under a handbook answer."""

from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack import controls
from bot.slack.handbook import rating_thanks, section_message
from bot.slack.incoming import Payload, card_of, click_key, numbered, value_of
from graph.askers import asker_for
from graph.questions import rate
from hrms.leave.account import load_account
from hrms.people.person import Person


class ReadSection(Job):
    lane = "messages"

    kind: Literal["read_section"] = "read_section"
    user: str
    section: str


class Rate(Job):
    kind: Literal["rate"] = "rate"
    user: str
    answer: str
    question: str
    helpful: bool


@dataclass(frozen=True)
class Browsing:
    kit: Kit

    def listen(self, app: App) -> None:
        app.action(numbered(controls.READ_SECTION))(self.section_clicked)
        app.action(controls.HELPFUL)(self.rating_clicked)
        app.action(controls.NOT_HELPFUL)(self.rating_clicked)

    def section_clicked(self, ack: Ack, body: Payload) -> None:
        self.kit.queue.add(
            ReadSection(key=f"dm:{click_key(body)}", user=body["user"]["id"], section=value_of(body))
        )
        ack()

    def rating_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        user, helpful = body["user"]["id"], action["action_id"] == controls.HELPFUL
        self.kit.queue.add(
            Rate(
                key=click_key(body),
                user=user,
                answer=card_of(body),
                question=value_of(body),
                helpful=helpful,
            )
        )
        ack()

    def read_section(self, job: ReadSection) -> None:
        """As the clicker may see it today, whoever the button was drawn for."""
        person = self.kit.identity.person_for(job.user)
        if isinstance(person, Person) and (channel := self.kit.identity.channel_for(person)):
            with self.kit.record.open() as sitting:
                asker = asker_for(sitting, load_account(sitting, person.id))
            self.kit.sender.post(
                job.key, channel, section_message(self.kit.handbook.section(job.section, asker))
            )

    def rate(self, job: Rate) -> None:
        if isinstance(self.kit.identity.person_for(job.user), Person):
            with self.kit.record.open() as sitting:
                rate(sitting, job.answer, job.question, helpful=job.helpful)
            self.kit.sender.whisper(job.user, rating_thanks(helpful=job.helpful))
