"""The employee's card until they confirm: a question, a refusal or a summary."""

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
    say,
    small_print,
)
from bot.slack.controls import Target
from graph.leave.drafts import Draft
from graph.views import DraftView
from hrms.leave.quotes import Quote
from hrms.wording import counted, listed, spoken_days

_MOST_TYPE_BUTTONS = 10  # the form lists them all
_OVERTAKEN = "Nothing was sent: your record changed after I showed you the summary."
_HOW_TO_CHANGE = (
    "Nothing has been sent. Tell me what to change, such as the days, the type or “reason: …”, or press Edit."
)


def draft_card(view: DraftView | None) -> Message:
    if view is None:
        return say("This request was closed unconfirmed. Nothing was sent or booked.")
    draft = view.draft
    if draft.ending == "expired":
        return say("This request expired unconfirmed. Nothing was sent. Ask again whenever you like.")
    if draft.ending:
        return say("Discarded. Nothing was sent or booked.")
    if draft.quote:
        return _summary(view, draft.quote)
    return _refusal(view) if draft.problems else _question(view)


def superseded_card() -> Message:
    return Message("This request continues below.", [small_print("This request continues below.")])


def _question(view: DraftView) -> Message:
    draft = view.draft
    lacking = f"There is no leave type called “{draft.unknown_type}”. " if draft.unknown_type else ""
    blocks = [
        paragraph(_preface(draft), lacking, f"{draft.doubt} " if draft.doubt else "", bold(_asked(view)))
    ]
    if not draft.leave_type:
        blocks.append(buttons(*_type_buttons(view)))
    if draft.doubt or not draft.days:
        blocks.append(small_print(_how_to_give_days(view)))
    form = button("Edit" if draft.days else "Pick dates", controls.EDIT, _target(view))
    return Message("A question about your request", [*blocks, buttons(form, _discard(view))])


def _asked(view: DraftView) -> str:
    draft = view.draft
    if draft.gap and draft.gap.lacks == "half":
        question = f"{spoken_days(draft.gap.days)}: morning or afternoon?"
        return question if draft.leave_type else f"{question} And which type of leave?"
    if draft.leave_type:
        return f"{view.label}: which days do you {'mean' if draft.doubt else 'want'}?"
    if draft.days and not draft.doubt:
        return f"Which type of leave is this for {view.when}?"
    return "Which type of leave, and which days?"


def _how_to_give_days(view: DraftView) -> str:
    draft = view.draft
    if draft.gap and draft.gap.lacks == "half":
        return "Reply “morning”, “afternoon” or “full day”."
    if draft.days:
        return f"So far I have {view.when}. Reply with all the days that you want, or “keep it”."
    return "Reply with the days, such as “tomorrow” or “3 to 5 March”, or pick them."


def _preface(draft: Draft) -> str:
    if draft.disputed:
        return f"{_HOW_TO_CHANGE}\n"
    return f"{_OVERTAKEN}\n" if draft.overtaken else ""


def _refusal(view: DraftView) -> Message:
    draft = view.draft
    blocks = [
        paragraph(_preface(draft), bold("I can't book that as it stands.")),
        facts([("Leave", view.label), ("Days", view.when)]),
        bullets([problem] for problem in draft.problems),
        small_print("Reply with other days, or edit the request."),
        buttons(button("Edit", controls.EDIT, _target(view)), _discard(view)),
    ]
    return Message("I can't book that as it stands", blocks)


def _summary(view: DraftView, quote: Quote) -> Message:
    draft = view.draft
    free = f" (no charge for {listed(quote.holidays)})" if quote.holidays else ""
    lines = [
        ("Leave", view.label),
        ("Days", quote.when),
        ("Cost", counted(Fraction(quote.cost), "working day") + free),
        ("Balance after", quote.balance_after),
        ("Reason", draft.reason),
        ("Who decides", ", then ".join(quote.deciders) or _nobody(quote)),
    ]
    question = "Shall I send this request?" if quote.deciders else "Shall I book this?"
    choices = [
        button("Confirm", controls.CONFIRM, _target(view), "primary"),
        button("Edit", controls.EDIT, _target(view)),
        _discard(view),
    ]
    opening = paragraph(_preface(draft), bold(question))
    return Message(question, [opening, facts(lines), *_caveats(quote), buttons(*choices)])


def _caveats(quote: Quote) -> list[Block]:
    if not quote.uncharged_before:
        return []
    caveat = (
        f"HR set your balance on {quote.uncharged_before}, so earlier days are recorded but don't lower it."
    )
    return [small_print(caveat)]


def _nobody(quote: Quote) -> str:
    return "Nobody needs to" + (f"; {quote.told} is told the type and days" if quote.told else "")


def _type_buttons(view: DraftView) -> list[Block]:
    return [
        button(label, f"{controls.CHOOSE_TYPE}.{place}", _target(view, leave_type=key))
        for place, (key, label) in enumerate(list(view.choices.items())[:_MOST_TYPE_BUTTONS])
    ]


def _discard(view: DraftView) -> Block:
    return button("Discard", controls.DISCARD, _target(view))


def _target(view: DraftView, leave_type: str | None = None) -> str:
    return Target(request=view.draft.id, revision=view.draft.revision, leave_type=leave_type).packed()
