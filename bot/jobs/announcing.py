"""Telling people what the receipts say has happened, and keeping every card true."""

import time
from dataclasses import dataclass

from bot.jobs.kinds import Announce
from bot.slack.blocks import Message
from bot.slack.draft_cards import draft_card, superseded_card
from bot.slack.identity import Identity
from bot.slack.request_cards import (
    absence_notice,
    approver_card,
    decision_notice,
    employee_card,
    unreachable_notice,
)
from bot.slack.sender import Card, Sender
from graph.views import DecisionView, RequestView, approver_view, employee_view, manager_to_tell
from hrms.leave.requests import request_by_id
from hrms.people.directory import person_by_id
from hrms.receipts import Receipt, mark_announced, receipts_of
from hrms.record import Record

_TRY_AGAIN_SECONDS = 600


def announcement(receipt: Receipt) -> Announce:
    """Its key changes every so often, so a receipt that could not be announced gets another try."""
    assert receipt.request_id
    key = f"announce:{receipt.id}:{time.time() // _TRY_AGAIN_SECONDS:.0f}"
    return Announce(key=key, request_id=receipt.request_id, receipt_id=receipt.id)


@dataclass(frozen=True)
class Announcer:
    record: Record
    identity: Identity
    sender: Sender

    def announce(self, job: Announce) -> None:
        with self.record.open() as sitting:
            (receipt,) = [r for r in receipts_of(sitting, job.request_id) if r.id == job.receipt_id]
            view = employee_view(sitting, job.request_id)
        if receipt.announced:
            return
        assert isinstance(view, RequestView)
        all_told = (
            self._ask_approvers(receipt, view) if receipt.kind == "asked" else self._tell(receipt, view)
        )
        self.redraw(job.request_id)
        if all_told:
            with self.record.open() as sitting:
                mark_announced(sitting, receipt)

    def post_card(self, key: str, channel: str, request_id: str) -> None:
        """The employee's own."""
        card = Card(request_id)
        self.sender.post(key, channel, self._draw(card), card)

    def redraw(self, request_id: str) -> None:
        self.sender.redraw(request_id, self._draw, superseded_card())

    def _draw(self, card: Card) -> Message:
        with self.record.open() as sitting:
            if card.approver_id is not None and card.step is not None:
                return approver_card(approver_view(sitting, card.request_id, card.approver_id, card.step))
            view = employee_view(sitting, card.request_id)
        return employee_card(view) if isinstance(view, RequestView) else draft_card(view)

    def _ask_approvers(self, receipt: Receipt, view: RequestView) -> bool:
        step = receipt.detail["step"]
        with self.record.open() as sitting:
            views = {
                person: approver_view(sitting, view.id, person, step)
                for person in receipt.detail["approvers"]
            }
            request = request_by_id(sitting, view.id)
        passed_over = {person for person, theirs in views.items() if not isinstance(theirs, DecisionView)}
        reached = [
            self._send(receipt, person, approver_card(theirs), Card(view.id, person, step))
            for person, theirs in views.items()
            if isinstance(theirs, DecisionView)
        ]
        if request.batch and request.awaits_decision and not self.sender.has_employee_card(view.id):
            self._send(receipt, receipt.person_id, employee_card(view), Card(view.id))  # to withdraw it from
        if reached and not any(reached):
            self._send(receipt, receipt.person_id, unreachable_notice(view))
        # Someone who can't decide just now, but is still down as asked, may yet need the card.
        owed = request.awaits_decision and request.step == step and set(request.asked) & passed_over
        return all(reached) and not owed

    def _tell(self, receipt: Receipt, view: RequestView) -> bool:
        """Nobody waits on these, so someone who isn't in Slack goes without."""
        if receipt.kind == "booked" and not view.approved_by:
            with self.record.open() as sitting:
                manager = manager_to_tell(sitting, view.id)
            self._send(receipt, manager, absence_notice(view))
        elif receipt.kind == "booked" or receipt.detail.get("verdict") == "denied":
            self._send(receipt, receipt.person_id, decision_notice(view))
        return True

    def _send(
        self, receipt: Receipt, person_id: int | None, message: Message, card: Card | None = None
    ) -> bool:
        if person_id is None:
            return False
        with self.record.open() as sitting:
            person = person_by_id(sitting, person_id)
        if channel := self.identity.channel_for(person):
            key = f"receipt:{receipt.request_id}:{receipt.id}:{person_id}:{'card' if card else 'notice'}"
            self.sender.post(key, channel, message, card)
        return bool(channel)
