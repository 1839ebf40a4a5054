"""This part's section of Home."""

from bot.approvals.delegate_cards import arrangement_blocks, delegate_button
from bot.parts import Kit
from bot.slack.blocks import Block, Run, bold, capped, footnote, heading, paragraph, row
from bot.slack.request_cards import decision_buttons, no_answer, one_line
from graph.waiting import Waiting, waiting_for
from hrms.approvals.delegations import arrangements_of, has_approvals
from hrms.leave.account import Account
from hrms.record import Sitting
from hrms.wording import listed

_MOST_REQUESTS = 5  # each needs a balance worked out
_MOST_DELEGATIONS = 4
_MOST_NAMES = 3


def waiting_blocks(kit: Kit, sitting: Sitting, account: Account) -> list[Block]:
    person = account.person
    if not has_approvals(sitting, person):
        return []
    shown, more = waiting_for(sitting, person.id, _MOST_REQUESTS)
    rest = f"and {more:,} more, starting later. They move up as you decide, or try /hr waiting NAME."
    arrangements = arrangement_blocks(arrangements_of(sitting, person), person.id, _MOST_DELEGATIONS)
    invitation = "Going away? Someone can decide in your place." if shown or more else "Nothing is waiting."
    return [
        heading(f"Waiting for you ({len(shown) + more:,})" if shown or more else "Waiting for you"),
        *(block for one in shown for block in (paragraph(*_summary(one)), decision_buttons(one.request))),
        *footnote(rest if more else None),
        row(invitation, delegate_button()),
        *arrangements,
    ]


def _summary(waiting: Waiting) -> list[Run]:
    view = waiting.request
    names, more = capped(waiting.also_away, _MOST_NAMES)
    latest = view.exchanges[-1] if view.exchanges else None
    facts = [
        ("Balance after", waiting.balance_after),
        ("Cover", view.cover),
        ("Also away", f"{', '.join(names)} {more}" if more else listed(names)),
        ("Already agreed by", listed(view.approved_by)),
        ("In place of", view.instead_of),
    ]
    lines = [
        f"{'To cancel: ' if view.is_cancellation else ''}{one_line(view)}",
        " · ".join(f"{label}: {value}" for label, value in facts if value),
        view.reason and f"Reason: {view.reason}",
        *(f"⚠️ {line}" for line in view.exceptions),
        latest and f"💬 {latest.asker} asked: {latest.question}",
        latest and (f"{view.employee} answered: {latest.answer}" if latest.answer else no_answer(latest)),
    ]
    urgent = " · 🚨 about to start" if view.is_raised else ""
    return [bold(view.employee), f" · {view.reference}{urgent}", *(f"\n{line}" for line in lines if line)]
