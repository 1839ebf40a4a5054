"""Writing to HR in confidence."""

from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.jobs.kinds import Job
from bot.parts import Kit, Part
from bot.slack import controls
from bot.slack.blocks import Message
from bot.slack.identity import Stranger
from bot.slack.incoming import Payload, click_key, quoted_in, value_of
from bot.tickets.cards import (
    nobody_to_confide_in,
    read_ticket_form,
    ticket_for_hr,
    ticket_form,
    ticket_not_delivered,
    ticket_sent,
)
from hrms.people.directory import find_person
from hrms.receipts import Receipt
from hrms.tickets import confidants, find_ticket, open_ticket, readers_now


class Confide(Job):
    kind: Literal["confide"] = "confide"
    user: str
    text: str
    readers: list[int]


def part(kit: Kit) -> Part:
    tickets = _Tickets(kit)
    return Part(tickets.listen, jobs={Confide: tickets.confide}, receipts={"confided": tickets.deliver})


@dataclass(frozen=True)
class _Tickets:
    kit: Kit

    def listen(self, app: App) -> None:
        app.action(controls.ASK_HR)(self.hr_clicked)
        app.action(controls.CONFIDE)(self.hr_clicked)
        app.view(controls.CONFIDE_FORM)(self.ticket_submitted)

    def hr_clicked(self, ack: Ack, body: Payload, action: Payload) -> None:
        person = self.kit.identity.person_for(body["user"]["id"])
        with self.kit.record.open() as sitting:
            readers = [] if isinstance(person, Stranger) else confidants(sitting, person)
        text = value_of(body) if action["action_id"] == controls.ASK_HR else quoted_in(body)
        if readers:
            self.kit.client.views_open(trigger_id=body["trigger_id"], view=ticket_form(text, readers))
        else:  # the job says why not
            self.kit.queue.add(Confide(key=click_key(body), user=body["user"]["id"], text="", readers=[]))
        ack()

    def ticket_submitted(self, ack: Ack, body: Payload) -> None:
        text, readers = read_ticket_form(body["view"])
        if not text:
            ack(response_action="errors", errors={"text": "Write what HR should know."})
            return
        key = f"ticket:{body['view']['id']}"
        self.kit.queue.add(Confide(key=key, user=body["user"]["id"], text=text, readers=readers))
        ack()

    def confide(self, job: Confide) -> None:
        if (person := self.kit.person_behind(job)) is None:
            return
        with self.kit.record.open() as sitting:
            ticket = open_ticket(sitting, job.key, person, job.text, job.readers)
        self.kit.announce(lambda receipt: receipt.detail.get("ticket") == job.key)
        if ticket is None:
            self.kit.sender.whisper(job.user, nobody_to_confide_in())

    def deliver(self, receipt: Receipt) -> bool:
        with self.kit.record.open() as sitting:
            ticket = find_ticket(sitting, receipt.detail["ticket"])
            assert ticket
            writer, readers = find_person(sitting, ticket.person_id), readers_now(sitting, ticket)
        if not (writer and readers):
            self._send(receipt, ticket.person_id, nobody_to_confide_in())
            return True
        message = ticket_for_hr(ticket, writer, readers)
        if reached := [reader for reader in readers if self._send(receipt, reader.id, message)]:
            self._send(receipt, writer.id, ticket_sent(ticket, reached))
        else:
            self._send(receipt, writer.id, ticket_not_delivered(ticket, readers), name="trouble")
        return bool(reached)

    def _send(self, receipt: Receipt, person_id: int, message: Message, name: str = "notice") -> bool:
        return self.kit.tell(f"receipt:None:{receipt.id}:{person_id}:{name}", person_id, message)
