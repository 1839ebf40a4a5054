"""The buttons and the form that follow a question: its meaning, the handbook's sections, and HR."""

import re
from dataclasses import dataclass
from typing import get_args

from slack_bolt import Ack, App
from slack_sdk import WebClient

from bot.jobs.kinds import Begin, Confide, Rate, ReadSection
from bot.jobs.queue import Queue
from bot.slack import controls
from bot.slack.blocks import quotation_in
from bot.slack.identity import Identity, Stranger
from bot.slack.incoming import Payload, click_key
from bot.slack.text import storable
from bot.slack.tickets import read_ticket_form, ticket_form
from graph.reading.reading import MOST_CHARACTERS, Intent
from hrms.record import Record
from hrms.tickets import confidants


@dataclass(frozen=True)
class AskingListeners:
    record: Record
    queue: Queue
    identity: Identity
    client: WebClient

    def register(self, app: App) -> None:
        app.action(_numbered(controls.MEANT))(self.meaning_clicked)
        app.action(_numbered(controls.READ_SECTION))(self.section_clicked)
        app.action(controls.HELPFUL)(self.rating_clicked)
        app.action(controls.NOT_HELPFUL)(self.rating_clicked)
        app.action(controls.ASK_HR)(self.hr_clicked)
        app.action(controls.CONFIDE)(self.hr_clicked)
        app.view(controls.CONFIDE_FORM)(self.ticket_submitted)

    def meaning_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        meant = action.get("value") if action.get("value") in get_args(Intent) else None
        key = f"dm:meant:{_card_of(body)}:{meant}"  # so that a double click is answered once
        self.queue.add(Begin(key=key, user=body["user"]["id"], text=_quoted_in(body), meant=meant))
        ack()

    def section_clicked(self, ack: Ack, body: Payload) -> None:
        self.queue.add(
            ReadSection(key=f"dm:{click_key(body)}", user=body["user"]["id"], section=_value_of(body))
        )
        ack()

    def rating_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        user, helpful = body["user"]["id"], action["action_id"] == controls.HELPFUL
        self.queue.add(
            Rate(
                key=click_key(body),
                user=user,
                answer=_card_of(body),
                question=_value_of(body),
                helpful=helpful,
            )
        )
        ack()

    def hr_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        person = self.identity.person_for(body["user"]["id"])
        with self.record.open() as sitting:
            readers = [] if isinstance(person, Stranger) else confidants(sitting, person)
        text = _value_of(body) if action["action_id"] == controls.ASK_HR else _quoted_in(body)
        if readers:
            self.client.views_open(trigger_id=body["trigger_id"], view=ticket_form(text, readers))
        else:  # the job says why not
            self.queue.add(Confide(key=click_key(body), user=body["user"]["id"], text="", readers=[]))
        ack()

    def ticket_submitted(self, ack: Ack, body: Payload) -> None:
        text, readers = read_ticket_form(body["view"])
        if not text:
            ack(response_action="errors", errors={"text": "Write what HR should know."})
            return
        key = f"ticket:{body['view']['id']}"
        self.queue.add(Confide(key=key, user=body["user"]["id"], text=text, readers=readers))
        ack()


def _numbered(action_id: str) -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(action_id)}\.\d+$")


def _card_of(click: Payload) -> str:
    return f"{click['user']['id']}:{click['container']['message_ts']}"


def _value_of(click: Payload) -> str:
    return storable(click["actions"][0].get("value") or "")


def _quoted_in(click: Payload) -> str:
    """The clicker's own earlier words, which are kept nowhere but on the card."""
    return storable(quotation_in(click.get("message") or {}))[:MOST_CHARACTERS]
