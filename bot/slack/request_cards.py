"""A submitted request's cards."""

from fractions import Fraction

from bot.slack import controls
from bot.slack.blocks import (
    Block,
    Message,
    bold,
    bullets,
    button,
    buttons,
    facts,
    paragraph,
    quotation,
    small_print,
)
from bot.slack.controls import Target
from graph.views import DecisionView, MovedOn, RequestView
from hrms.calendars.weeks import Unit
from hrms.wording import counted, listed, measured

MARKS = {"pending": "⏳", "approved": "✅", "denied": "❌", "withdrawn": "↩️", "cancelled": "↩️"}
_ENDED = {
    "replaced": "Replaced by a later request",
    "overtaken": "Withdrawn: the leave has changed since",
    "hr": "Cancelled by HR",
    "left": "Cancelled: after the last day",
}


def standing(view: RequestView) -> str:
    """Such as "⏳ Waiting for Neha Rao"."""
    approvers = listed(view.approved_by)
    match view.status:
        case "pending":
            waiting = f"for {view.waiting_for or 'an approver'}"
            words = f"{approvers} said yes; waiting {waiting}" if approvers else f"Waiting {waiting}"
        case "approved":
            words = f"Approved by {approvers}" if approvers else "Done" if view.is_cancellation else "Booked"
        case "denied" if view.denied_by:
            words = f"Denied by {view.denied_by}"
        case "cancelled" if view.is_cancellation:
            words = "Reversed by HR"
        case status:
            words = _ENDED.get(view.ended_because or "", status.capitalize())
    return f"{MARKS[view.status]} {words}"


def employee_card(view: RequestView) -> Message:
    blocks = [paragraph(bold(standing(view))), _details(view, ("Reason", view.reason))]
    blocks += [paragraph(view.reminder)] if view.reminder else []
    if view.status == "pending":
        held = "" if view.is_cancellation else "The days are held. "
        blocks.append(small_print(f"{view.reference} · {held}I'll message you with the decision."))
        withdraw = button("Withdraw", controls.WITHDRAW, Target(request=view.id).packed())
        blocks.append(buttons(withdraw, *change_buttons(view)))
    else:
        blocks.append(small_print(view.reference))
        blocks += [buttons(*choices)] if (choices := change_buttons(view)) else []
    return Message(f"Your request {view.reference}", blocks)


def change_buttons(view: RequestView) -> list[Block]:
    if view.is_cancellation or view.status not in ("pending", "approved"):
        return []
    target = Target(request=view.id).packed()
    back = [button("I'm back", controls.RETURN, target, "primary")] if view.is_open else []
    cancel = [button("Cancel leave", controls.CANCEL, target)] if view.status == "approved" else []
    return [*back, button("Change", controls.CHANGE, target), *cancel]


def approver_card(view: DecisionView | RequestView | MovedOn) -> Message:
    if isinstance(view, DecisionView):
        return _decision_card(view)
    summary = f"{view.employee}'s request {view.reference}"
    if isinstance(view, MovedOn):
        return Message(summary, [paragraph(f"{summary} is no longer yours to decide.")])
    note = [quotation(view.note)] if view.note else []
    blocks = [paragraph(bold(standing(view))), _details(view, employee=True), *note]
    return Message(summary, [*blocks, small_print(view.reference)])


def unreachable_notice(view: RequestView) -> Message:
    explanation = (
        f"Your request {view.reference} is saved, but I can't find {view.waiting_for} in Slack. "
        "I'll keep trying. HR can check that the e-mail address on record is the one used in Slack."
    )
    return Message(f"Your request {view.reference} hasn't reached its approver", [paragraph(explanation)])


def one_line(view: RequestView) -> str:
    original = view.original
    if original and view.is_return:
        return f"{view.label} {original.reference}: {original.when}, in the end"
    if original and view.is_cancellation:
        changes = [
            f"{view.when} cancelled" if view.cost else "",
            f"now {original.when}" if original.when else "",
        ]
        return f"{view.label} {original.reference}: {'; '.join(filter(None, changes)) or 'cancelled'}"
    instead = f", instead of {original.when}" if original else ""
    return f"{view.label}, {_days(view)}{instead} · {measured(view.cost, view.unit)}"


def cost_in_words(amount: Fraction, unit: Unit) -> str:
    return counted(amount, "working day" if unit == "days" else "hour")


def _decision_card(decision: DecisionView) -> Message:
    view = decision.request
    target = Target(request=view.id, step=view.step).packed()
    more = [
        ("Balance after", decision.balance_after),
        ("Reason", view.reason),
        ("Already agreed by", listed(view.approved_by)),
    ]
    wish = "to change leave" if view.original else "for leave"
    if view.is_cancellation:
        wish = "to cancel leave that has begun"
    news = f"{view.employee} is asking {wish}"
    blocks = [paragraph(bold(news)), _details(view, *more)]
    if view.exceptions:
        blocks += [
            paragraph(bold("⚠️ An exception to the policy:")),
            bullets([line] for line in view.exceptions),
        ]
    choices = buttons(
        button("Approve", controls.APPROVE, target, "primary"),
        button("Deny", controls.DENY, target, "danger"),
    )
    return Message(news, [*blocks, small_print(view.reference), choices])


def _details(view: RequestView, *more: tuple[str, str | None], employee: bool = False) -> Block:
    who, original = ("Employee", view.employee if employee else None), view.original
    cost = cost_in_words(view.cost, view.unit)
    if original and view.is_cancellation:
        lines = [
            ("Leave", f"{view.label} ({original.reference})"),
            (
                "Cancelled" if view.status == "approved" else "To cancel",
                f"{view.when} · {cost}" if not view.is_return else None,
            ),
            ("Of that, already cancelled", original.given_up_already),
            ("What remains", original.when),
        ]
    else:
        lines = [
            ("Leave", view.label),
            ("Days", _days(view)),
            ("Instead of", f"{original.when} ({original.reference})" if original else None),
            ("Cost so far" if view.is_open else "Cost", cost),
        ]
    return facts([who, *lines, *more])


def _days(view: RequestView) -> str:
    return f"{view.when}, until further notice" if view.is_open else view.when
