"""Telling people what the receipts say has happened, and keeping every card true."""

from dataclasses import dataclass

from bot.parts import Kit
from bot.slack.blocks import Message
from bot.slack.draft_cards import draft_card, superseded_card
from bot.slack.news import news_message
from bot.slack.request_cards import approver_card, employee_card, unreachable_notice
from bot.slack.sender import Card
from graph.news import DoneForThem, news_of
from graph.threads import Threads
from graph.views import DecisionView, RequestView, approver_view, employee_view
from hrms.leave.requests import request_by_id
from hrms.receipts import Receipt


@dataclass(frozen=True)
class Announcer:
    kit: Kit
    threads: Threads

    def post_card(self, key: str, channel: str, request_id: str) -> None:
        """The employee's own."""
        card = Card(request_id)
        self.kit.sender.post(key, channel, self._draw(card), card)

    def redraw(self, request_id: str) -> None:
        self.kit.sender.redraw(request_id, self._draw, superseded_card())

    def announce(self, receipt: Receipt) -> bool:
        all_told = self._ask_approvers(receipt) if receipt.kind == "asked" else self._tell(receipt)
        if receipt.request_id:
            self.redraw(receipt.request_id)
        if receipt.request_id and receipt.kind in ("withdrawn", "cancelled"):
            self.threads.forget_if_ended(receipt.request_id)
        return all_told

    def _draw(self, card: Card) -> Message:
        with self.kit.record.open() as sitting:
            if card.approver_id is not None and card.step is not None:
                return approver_card(approver_view(sitting, card.request_id, card.approver_id, card.step))
            view = employee_view(sitting, card.request_id)
        return employee_card(view) if isinstance(view, RequestView) else draft_card(view)

    def _ask_approvers(self, receipt: Receipt) -> bool:
        assert receipt.request_id
        step = receipt.detail["step"]
        with self.kit.record.open() as sitting:
            request = request_by_id(sitting, receipt.request_id)
            views = {
                one: approver_view(sitting, request.id, one, step) for one in receipt.detail["approvers"]
            }
        able = {person: view for person, view in views.items() if isinstance(view, DecisionView)}
        reached = [
            self._send(receipt, person, approver_card(view), Card(request.id, person, step))
            for person, view in able.items()
        ]
        if request.batch and request.awaits_decision:
            self._give_a_card(receipt, request.id)
        if able and not any(reached):
            self._send(receipt, receipt.person_id, unreachable_notice(next(iter(able.values())).request))
        # Someone who can't decide just now, but is still down as asked, may yet need the card.
        owed = (
            request.awaits_decision
            and request.step == step
            and set(request.asked) & (views.keys() - able.keys())
        )
        return all(reached) and not owed

    def _tell(self, receipt: Receipt) -> bool:
        """Nobody waits on these, so someone who isn't in Slack goes without."""
        with self.kit.record.open() as sitting:
            everyone = news_of(sitting, receipt)
        for person_id, news in everyone:
            self._send(receipt, person_id, news_message(news))
            if isinstance(news, DoneForThem) and news.request.is_open:
                self._give_a_card(receipt, news.request.id)
        return True

    def _give_a_card(self, receipt: Receipt, request_id: str) -> None:
        """For a request that began outside Slack, so that its owner has buttons for it."""
        if not self.kit.sender.has_employee_card(request_id):
            self._send(receipt, receipt.person_id, self._draw(Card(request_id)), Card(request_id))

    def _send(
        self, receipt: Receipt, person_id: int | None, message: Message, card: Card | None = None
    ) -> bool:
        key = f"receipt:{receipt.request_id}:{receipt.id}:{person_id}:{'card' if card else 'notice'}"
        return self.kit.tell(key, person_id, message, card)
