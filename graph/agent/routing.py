"""Picking tools in code: for a plain question, and for any when no model can."""

import re

from graph.agent import tools
from graph.agent.asking import Ask
from graph.reading.reader import Reader
from graph.reading.reading import Reading, Writer
from graph.whos_out import either_way

_MOST_ASKS = 3
_NEXT_QUESTION = re.compile(
    r"(?:(?<=\?)\s+(?:(?:and|also),?\s+)*|,?\s+(?:(?:and|also),?\s+)+)"
    r"(?=(?:wh(?:at|en|o|y|ere|ich)|how|is|are|am|do|does|did|can|will|has|have)\b)",
    re.IGNORECASE,
)
_TICKETS = re.compile(r"\bT-\d+\b|\bmy (?:open |hr )*tickets?\b(?!\s+(?:to|for)\b)", re.IGNORECASE)
_HEARD_BACK = re.compile(
    r"(?:has|did) hr (?:repl\w+|answer\w*|respond\w*|g[eo]t back)(?: to)?(?: me)?(?: yet)?\W*", re.IGNORECASE
)
_TRAVEL = re.compile(r"\b(?:expense|reimburs|claim|flight|train|plane|parking|conference)", re.IGNORECASE)
# About pay, but nothing that a payslip says.
_PAY_POLICY = re.compile(
    r"\b(?:when|where|pay ?day|(?:what|which) (?:day|date)|how (?:do|can|often|many days)|w-?2s?|p45|p60"
    r"|form 16|certificate|tax (?:form|statement)|paid before)\b",
    re.IGNORECASE,
)
_NAMES_A_PAYSLIP = re.compile(r"slip|stub|how much|\bnet\b|take.?home", re.IGNORECASE)


def asks_in(text: str, whole: Reading, reader: Reader, writer: Writer) -> list[Ask]:
    """Several only if they want different tools: "Is it paid? And for how long?" is one question."""
    whole = _undoubted(whole)
    if _HEARD_BACK.fullmatch(text):
        return [Ask(text, Reading("status"))]
    if whole.intent in ("book", "cancel", "change", "human") or whole.continues:
        return [Ask(text, whole)]
    if 1 < len(parts := _NEXT_QUESTION.split(text)) <= _MOST_ASKS:
        asks = [Ask(part, _undoubted(reader.without_a_model(part, writer))) for part in parts]
        if all(map(_is_clear, asks)) and len({ask.reading.intent for ask in asks}) > 1:
            return asks
    return [Ask(text, Reading("status") if _is_about_tickets(text) else whole)]


def call_for(ask: Ask) -> tools.Tool:
    reading = ask.reading
    days = ask.text if reading.days else None
    match reading.intent:
        case "book":
            return tools.StartLeave(days=ask.text, leave_type=reading.leave_type)
        case "balance":
            view: tools.View = (
                "what_if" if reading.supposing and days else "statement" if reading.explain else "balance"
            )
            return tools.MyBalance(view=view, leave_type=reading.leave_type, days=days)
        case "status":
            return tools.MyTickets() if _is_about_tickets(ask.text) else tools.MyRequests()
        case "holidays":
            return tools.Holidays(days=days)
        case "who_is_out":
            return tools.WhoIsOut(days=days)
        case "payslip" if _NAMES_A_PAYSLIP.search(ask.text) or not _PAY_POLICY.search(ask.text):
            return tools.MyPayslips()
        case _:
            return tools.SearchHandbook(question=ask.text)


def _undoubted(reading: Reading) -> Reading:
    return either_way(reading) if reading.intent == "who_is_out" else reading


def _is_clear(ask: Ask) -> bool:
    reading = ask.reading
    if reading.intent == "book":
        return bool(reading.days) and not reading.unsure
    return not reading.unsure and reading.intent not in ("cancel", "change", "human", "smalltalk")


def _is_about_tickets(text: str) -> bool:
    return bool(_TICKETS.search(text) or _HEARD_BACK.fullmatch(text)) and not _TRAVEL.search(text)
