"""What a question about pay asks for: which lines, of which months, and whether to compare them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from graph.pay.lines import RUNNING_TOTAL, lines_lacking, lines_named, respelled
from graph.pay.months import Span, is_the_yardstick, months_in, span_in

_COMPARING = re.compile(
    r"\b(?:compar\w+|vs|versus|differen\w+|chang\w+|lower|higher|less|more|smaller|bigger|short|than"
    r"|drop\w*|[di][en]creas\w+|reduc\w+|(?:go|gone|went|is) (?:up|down)"
    r"|raise|underpaid|overpaid)\b|^(?:but )?why\W*$"
)
_WHOLE_PAYSLIPS = re.compile(r"slip|stub")


@dataclass(frozen=True)
class PayQuestion:
    lines: list[str]  # none for net pay
    lacking: list[str]  # asked for, but on no payslip
    months: list[date]
    span: Span | None
    compares: bool
    wants_payslips: bool  # whole, and not a line added up
    against: date | None = None  # what to compare its one month with, if not the month before


def read_question(texts: Sequence[str], names: Collection[str], today: date, latest: date) -> PayQuestion:
    """The last of `texts`. What it leaves unsaid comes from those that it follows up."""
    *earlier, text = texts
    asked = _read(text, names, today, latest)
    before = read_question(earlier, names, today, latest) if earlier else _read("", names, today, latest)
    if asked.compares and len(asked.months) == 1 and is_the_yardstick(text):
        asked = replace(asked, against=max(before.months, default=latest))
    if not (asked.months or asked.span):
        asked = replace(asked, months=before.months, span=before.span, against=before.against)
    return (
        asked if asked.lines or asked.lacking or asked.wants_payslips else replace(asked, lines=before.lines)
    )


def _read(text: str, names: Collection[str], today: date, latest: date) -> PayQuestion:
    text = respelled(text, names)
    lines = lines_named(names, text)
    is_added_up_by_payroll = any(map(RUNNING_TOTAL.search, lines))
    return PayQuestion(
        lines,
        lines_lacking(names, text),
        months_in(text, today),
        None if is_added_up_by_payroll else span_in(text, today, latest),
        compares=bool(_COMPARING.search(text)),
        wants_payslips=bool(_WHOLE_PAYSLIPS.search(text)) and not lines,
    )
