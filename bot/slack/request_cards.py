"""A submitted request: its cards, and the notices that it gives rise to."""

from bot.slack import controls
from bot.slack.blocks import Block, Message, bold, button, buttons, facts, paragraph, quotation, small_print
from bot.slack.controls import Target
from graph.views import DecisionView, MovedOn, RequestView
from hrms.wording import counted, listed

_MARKS = {"pending": "⏳", "approved": "✅", "denied": "❌", "withdrawn": "↩️", "cancelled": "↩️"}


def standing(view: RequestView) -> str:
    """Such as "⏳ Waiting for Neha Rao"."""
    approvers = listed(view.approved_by)
    match view.status:
        case "pending":
            waiting = f"for {view.waiting_for or 'an approver'}"
            words = f"{approvers} said yes; waiting {waiting}" if approvers else f"Waiting {waiting}"
        case "approved":
            words = f"Approved by {approvers}" if approvers else "Booked"
        case "denied" if view.denied_by:
            words = f"Denied by {view.denied_by}"
        case status:
            words = status.capitalize()
    return f"{_MARKS[view.status]} {words}"


def employee_card(view: RequestView) -> Message:
    blocks = [paragraph(bold(standing(view))), _details(view, ("Reason", view.reason))]
    if view.status == "pending":
        blocks.append(
            small_print(f"{view.reference} · The days are held. I'll message you with the decision.")
        )
        blocks.append(buttons(button("Withdraw", controls.WITHDRAW, Target(request=view.id).packed())))
    else:
        blocks.append(small_print(view.reference))
    return Message(f"Your request {view.reference}", blocks)


def approver_card(view: DecisionView | RequestView | MovedOn) -> Message:
    if isinstance(view, DecisionView):
        return _decision_card(view)
    summary = f"{view.employee}'s request {view.reference}"
    if isinstance(view, MovedOn):
        return Message(summary, [paragraph(f"{summary} is no longer yours to decide.")])
    blocks = [paragraph(bold(standing(view))), _details(view, employee=True), *_note(view)]
    return Message(summary, [*blocks, small_print(view.reference)])


def decision_notice(view: RequestView) -> Message:
    if view.status == "approved":
        news, after = f"{listed(view.approved_by)} approved your leave.", "It is booked."
    else:
        news, after = f"{view.denied_by} denied your request.", "The days are back in your balance."
    blocks = [
        paragraph(bold(f"{_MARKS[view.status]} {news}"), f"\n{one_line(view)}"),
        *_note(view),
        small_print(f"{view.reference} · {after}"),
    ]
    return Message(f"Your request {view.reference} was {view.status}", blocks)


def absence_notice(view: RequestView) -> Message:
    """For the manager, of leave that needs no approval. The reason stays with the employee."""
    news = f"{view.employee} has booked leave"
    small = small_print(f"{view.reference} · It needs no approval. This is just so that you know.")
    return Message(news, [paragraph(bold(news), f"\n{one_line(view)}"), small])


def unreachable_notice(view: RequestView) -> Message:
    explanation = (
        f"Your request {view.reference} is saved, but I can't find {view.waiting_for} in Slack. "
        "I'll keep trying. HR can check that the e-mail address on record is the one used in Slack."
    )
    return Message(f"Your request {view.reference} hasn't reached its approver", [paragraph(explanation)])


def one_line(view: RequestView) -> str:
    return f"{view.label}, {view.when} · {counted(view.cost)}"


def _decision_card(decision: DecisionView) -> Message:
    view = decision.request
    target = Target(request=view.id, step=view.step).packed()
    more = [
        ("Balance after", decision.balance_after),
        ("Reason", view.reason),
        ("Already agreed by", listed(view.approved_by)),
    ]
    choices = buttons(
        button("Approve", controls.APPROVE, target, "primary"),
        button("Deny", controls.DENY, target, "danger"),
    )
    news = f"{view.employee} is asking for leave"
    return Message(news, [paragraph(bold(news)), _details(view, *more), small_print(view.reference), choices])


def _details(view: RequestView, *more: tuple[str, str | None], employee: bool = False) -> Block:
    who = ("Employee", view.employee if employee else None)
    return facts(
        [who, ("Leave", view.label), ("Days", view.when), ("Cost", counted(view.cost, "working day")), *more]
    )


def _note(view: RequestView) -> list[Block]:
    return [quotation(view.note)] if view.note else []
