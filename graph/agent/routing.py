"""Picking tools in code: for a plain question, and for any when no model can."""

import re

from graph.agent import tools
from graph.agent.asking import Ask

_TICKETS = re.compile(r"\bT-\d+\b|\bmy (?:open |hr )*tickets?\b(?!\s+(?:to|for)\b)", re.IGNORECASE)
_ONLY_TICKETS = re.compile(
    r"""(?:(?:please|can\ i|can\ you|how\ do\ i|i\ want\ to)\ )?(?:
      (?:has|did)\ hr\ (?:repl\w+|answer\w*|respond\w*|g[eo]t\ back)(?:\ to)?(?:\ me)?(?:\ yet)?
      | (?:close|cancel|withdraw|reopen|update|reply\ to|add\ to)
        \ (?:(?:my|the)\ (?:hr\ )?ticket|(?:ticket\ )?T-\d+)
      | (?:(?:are\ there|do\ i\ have|show|list|me|any|all|the|open|new|hr)\ )*tickets
    )(?:\ please)?\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_TRAVEL = re.compile(r"\b(?:expense|reimburs|claim|flight|train|plane|parking|conference)", re.IGNORECASE)
# About pay, but nothing that a payslip says.
_PAY_POLICY = re.compile(
    r"\b(?:when|where|pay ?day|(?:what|which) (?:day|date)|how (?:do|can|often|many days)|w-?2s?|p45|p60"
    r"|form 16|certificate|tax (?:form|statement)|paid before"
    r"|(?:will|would) i|advance|loan|policy|eligible|entitled)\b",
    re.IGNORECASE,
)
_NAMES_A_PAYSLIP = re.compile(r"slip|stub|how much|when did|\bnet\b|take.?home", re.IGNORECASE)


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
            return tools.MyTickets() if is_about_tickets(ask.text) else tools.MyRequests()
        case "holidays":
            return tools.Holidays(days=days)
        case "who_is_out":
            return tools.WhoIsOut(days=days)
        case "payslip" if not _PAY_POLICY.search(ask.text) or _NAMES_A_PAYSLIP.search(ask.text):
            return tools.MyPayslips()
        case _:
            return tools.SearchHandbook(question=ask.text)


def is_only_about_tickets(text: str) -> bool:
    return _ONLY_TICKETS.fullmatch(text) is not None


def is_about_tickets(text: str) -> bool:
    return bool(_TICKETS.search(text) or is_only_about_tickets(text)) and not _TRAVEL.search(text)
