"""The buttons under a handbook answer."""

import logging
from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.jobs.kinds import Job
from bot.knowledge.controls import READ_CITED
from bot.parts import Kit
from bot.slack import controls
from bot.slack.blocks import Message, say
from bot.slack.handbook import rating_thanks, section_message
from bot.slack.incoming import Payload, card_of, click_key, numbered, value_of
from graph.askers import asker_for
from graph.questions import rate
from handbook.audience import Asker
from handbook.errors import HandbookError
from hrms.leave.account import load_account
from hrms.people.person import Person

_log = logging.getLogger(__name__)


class ReadSection(Job):
    lane = "messages"

    kind: Literal["read_section"] = "read_section"
    user: str
    section: str  # its key or, if `is_cited`, the policy's words for it
    is_cited: bool = False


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
        app.action(numbered(READ_CITED))(self.section_clicked)
        app.action(controls.HELPFUL)(self.rating_clicked)
        app.action(controls.NOT_HELPFUL)(self.rating_clicked)

    def section_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        key, is_cited = f"dm:{click_key(body)}", action["action_id"].startswith(READ_CITED)
        self.kit.queue.add(
            ReadSection(key=key, user=body["user"]["id"], section=value_of(body), is_cited=is_cited)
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
            self.kit.sender.post(job.key, channel, self._section(job, asker))

    def rate(self, job: Rate) -> None:
        if isinstance(self.kit.identity.person_for(job.user), Person):
            with self.kit.record.open() as sitting:
                rate(sitting, job.answer, job.question, helpful=job.helpful)
            self.kit.sender.whisper(job.user, rating_thanks(helpful=job.helpful))

    def _section(self, job: ReadSection, asker: Asker) -> Message:
        find = self.kit.handbook.cited if job.is_cited else self.kit.handbook.section
        try:
            section = find(job.section, asker)
        except HandbookError as error:
            _log.warning("The handbook can't be opened: %s", error)
            return say("I can't open the handbook just now. Please try again later.")
        if section is None and job.is_cited:
            return say(f"I can't find “{job.section}” in the handbook. HR can tell you about the rule.")
        return section_message(section)
