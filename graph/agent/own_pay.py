"""Questions that only the asker's payslips show to be about pay, since each payroll names its own lines."""

import re

from graph.agent.asking import Ask
from graph.pay.answers import line_names
from graph.pay.lines import is_only_about_pay
from graph.reading.reader import Reader
from graph.reading.reading import Reading
from graph.topics import topic_of
from hrms.payslips import payslips_of
from hrms.record import Record

_LONGEST = 100  # a longer message is about something else too
_OWNER = re.compile(r"[@\w]+['’]s\b")


def with_own_pay(record: Record, person_id: int, ask: Ask, reader: Reader) -> Ask:
    """As a question about pay, if it is "what was my HRA?", or "and September?" after another."""
    text, reading = ask
    may_be = reading.intent in ("question", "payslip", "status") or reading.unsure or reading.continues
    if not may_be or reading.intent == "human" or len(text) > _LONGEST:
        return ask
    with record.open() as sitting:
        names, topic = line_names(payslips_of(sitting, person_id)), topic_of(sitting, person_id)
    as_own = _OWNER.sub("my", text) if reader.is_about_anothers_pay(text) else text  # to be refused as such
    if is_only_about_pay(as_own, names) and not _leans(ask):
        return Ask(text, Reading("payslip"))
    if topic and topic.pay and is_only_about_pay(text, names, follows_up=True) and _leans(ask):
        return Ask(text, Reading("payslip", continues=True))
    return ask


def _leans(ask: Ask) -> bool:
    return (
        ask.reading.continues
        or re.match(r"compare (?:it |that )?(?:with|to)\b", ask.text.lower()) is not None
    )
