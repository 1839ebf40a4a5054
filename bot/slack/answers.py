"""How each of the graph's answers looks."""

from bot.slack.blocks import (
    Block,
    Message,
    Run,
    bold,
    bullets,
    code,
    heading,
    paragraph,
    quotation,
    say,
    small_print,
)
from bot.slack.request_cards import one_line, standing
from graph.helpdesk.answer import Answer
from graph.replies import Answered, AskHr, Balances, Help, Holidays, Requests, SmallTalk, TypeBalance
from hrms.wording import counted, figure, listed, spoken_day

_CANNOT_CHANGE = (
    "To change a request that is still waiting, press Withdraw on its card and ask again. "
    "I can't change or cancel leave once it is booked, so please tell HR."
)


def answer_message(reply: Answered) -> Message:
    match reply:
        case Balances():
            return Message("Your leave balance", [paragraph(bold("Your leave balance")), *_balances(reply)])
        case Requests():
            opening = [paragraph(_CANNOT_CHANGE)] if reply.wanted_to_change else []
            return Message("Your requests", [*opening, paragraph(bold("Your requests")), *_requests(reply)])
        case Holidays():
            return _holidays(reply)
        case AskHr():
            return _ask_hr(reply)
        case SmallTalk.THANKED:
            return say("You're welcome.")
        case SmallTalk.NOTHING_OPEN:
            return say(
                "I wasn't waiting for an answer, so nothing has changed. To act on a card, use its buttons."
            )
        case Help():
            return help_message(reply.leave_labels)
        case Answer():
            return _from_handbook(reply)


def help_message(leave_labels: list[str], *, may_reindex: bool = False) -> Message:
    words = ["balance", "status", "help", *(["reindex"] if may_reindex else [])]
    commands: list[Run] = [run for word in words for run in (", ", code(f"/hr {word}"))]
    blocks = [
        paragraph(bold("I book leave and answer questions from the handbook."), " Try something like:"),
        _examples(leave_labels),
        paragraph("From anywhere in Slack: ", *commands[1:]),
    ]
    return Message("What I can do", blocks)


def home_view(balances: Balances, requests: Requests) -> Block:
    blocks = [
        heading("Your leave balance"),
        *_balances(balances),
        heading("Your requests"),
        *_requests(requests),
        heading("Ask me"),
        paragraph("In the Messages tab, write something like:"),
        _examples([balance.label for balance in balances.types]),
    ]
    return {"type": "home", "blocks": blocks}


def _examples(leave_labels: list[str]) -> Block:
    examples = [
        f"{leave_labels[0]} 3 to 5 March, family trip",
        "How much leave do I have?",
        "Has my request been approved?",
        "How do I claim expenses?",
    ]
    return bullets([f"“{example}”"] for example in examples)


def _balances(reply: Balances) -> list[Block]:
    return [bullets(map(_balance, reply.types)), small_print(f"As of {spoken_day(reply.today)}")]


def _balance(of: TypeBalance) -> list[Run]:
    amounts = {"booked ahead": of.figures.booked, "pending": of.figures.pending}
    held = listed([f"{figure(amount)} {name}" for name, amount in amounts.items() if amount])
    if not held:
        why = ""
    elif of.covered_later <= 0:
        why = f" ({figure(of.figures.balance)}, less {held})"
    elif of.covered_later == sum(amounts.values()):
        why = f" (the {held} will come out of a later grant)"
    else:
        why = f" ({held}, of which {figure(of.covered_later)} will come out of a later grant)"
    return [f"{of.label}: ", bold(counted(of.available)), f" available today{why}"]


def _requests(reply: Requests) -> list[Block]:
    own = bullets([f"{one_line(view)}\n{standing(view)} · {view.reference}"] for view in reply.listed)
    blocks = [own if reply.listed else paragraph("You have no leave waiting, coming up or recent.")]
    if reply.left_out:
        blocks.append(small_print(f"And {reply.left_out} more."))
    if reply.to_decide:
        blocks.append(paragraph(bold("Waiting for your decision"), " (each has a card in our messages)"))
        blocks.append(bullets([f"{v.employee}: {one_line(v)} · {v.reference}"] for v in reply.to_decide))
    return blocks


def _holidays(reply: Holidays) -> Message:
    if not reply.upcoming:
        return say("I have no holidays on record for your location in the next twelve months.")
    lines = bullets([bold(spoken_day(day)), f": {name}"] for day, name in reply.upcoming.items())
    return Message("Your next holidays", [paragraph(bold("Your next holidays")), lines])


def _ask_hr(reply: AskHr) -> Message:
    if reply.about_others:
        return say("I only show and book people's own leave, so I can't help with a colleague's.")
    whom = listed(reply.names, "or") or "your HR team"
    return Message(
        "Who to talk to", [paragraph(f"Please write to {whom} directly. I haven't passed anything on.")]
    )


def _from_handbook(answer: Answer) -> Message:
    if not answer.answered:
        return Message(answer.text, [paragraph(answer.text, " HR is the best place to ask.")])
    quoted = [
        block for quote in answer.quotes for block in (quotation(quote.text), small_print(quote.source))
    ]
    return Message("From the handbook", [paragraph(answer.wording or bold("The handbook says:")), *quoted])
