"""Payslips as they were imported, and two months line by line. No total is made up."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from graph.pay.months import months_in, spoken_month
from hrms.payslips import Payslip
from hrms.wording import listed

_MOST_PAYSLIPS = 6
_COMPARING = re.compile(
    r"\b(?:compar\w+|vs|versus|differen\w+|chang\w+|lower|higher|less|more|smaller|bigger|short"
    r"|drop\w*|(?:go|gone|went|is) (?:up|down)|underpaid|overpaid)\b"
)
_RUNNING_TOTAL = re.compile(r"\bytd\b|to.date|cumulative", re.IGNORECASE)
_NET = re.compile(r"\b(?:net|netto|take.?home|in.hand)\b", re.IGNORECASE)
_TOO_COMMON = frozenset({"pay", "paid", "total", "amount", "to", "of", "in", "and", "for", "month", "my"})


@dataclass(frozen=True)
class Payslips:
    shown: list[Payslip]
    asked: list[str]  # the components to lead with
    note: str | None = None


@dataclass(frozen=True)
class Change:
    name: str
    before: Decimal | None = field(repr=False)  # None where that month has no such line
    after: Decimal | None = field(repr=False)

    @property
    def difference(self) -> Decimal:
        return (self.after or Decimal(0)) - (self.before or Decimal(0))

    @property
    def has_grown(self) -> bool:
        """Tax that goes from -100 to -120 is higher. Pay that goes from 100 to -120 is not."""
        is_a_deduction = (self.before or 0) <= 0 and (self.after or 0) <= 0
        return (self.difference > 0) != is_a_deduction


@dataclass(frozen=True)
class Comparison:
    before: date
    after: date
    currency: str | None
    lines: list[Change]
    asked: list[str]
    note: str | None = None


def about_pay(payslips: list[Payslip], question: str, today: date) -> Payslips | Comparison:
    """`payslips` are one person's, the earliest first, and at least one."""
    by_month: dict[date, list[Payslip]] = defaultdict(list)
    for payslip in payslips:
        by_month[payslip.period.replace(day=1)].append(payslip)
    latest = max(by_month)
    named = months_in(question, today, latest)
    months = [month for month in named if month in by_month] or [latest]
    notes = [_missing(named, by_month)] if set(named) - by_month.keys() else []
    if _COMPARING.search(question.lower()) and len(months) <= 2:
        earlier = [month for month in by_month if month < months[-1]]
        months = months if len(months) == 2 else [*earlier[-1:], *months]
        sides = [by_month[month] for month in months]
        if not (obstacle := _obstacle(sides)):
            return _comparison(*sides, question=question, notes=notes)
        notes.append(obstacle)
    chosen = [payslip for month in months for payslip in by_month[month]]
    notes += (
        [f"These are the last {_MOST_PAYSLIPS} of {len(chosen)}."] if len(chosen) > _MOST_PAYSLIPS else []
    )
    names = dict.fromkeys(name for payslip in chosen for name in payslip.amounts)
    return Payslips(chosen[-_MOST_PAYSLIPS:], _asked_for(names, question), " ".join(notes) or None)


def _missing(named: list[date], held: Collection[date]) -> str:
    months = listed([spoken_month(month) for month in named if month not in held], "or")
    return f"I have no payslip of yours for {months}. The latest is for {spoken_month(max(held))}."


def _obstacle(sides: list[list[Payslip]]) -> str | None:
    if len(sides) < 2:
        return "I have no earlier month to compare it with."
    if len({payslip.currency for side in sides for payslip in side} - {None}) > 1:
        return "They are in different currencies, so I haven't worked out differences."
    return None


def _comparison(
    before: list[Payslip], after: list[Payslip], *, question: str, notes: list[str]
) -> Comparison:
    old, new = _added_up(before), _added_up(after)
    spelled = {name.casefold(): name for side in (before, after) for one in side for name in one.amounts}
    # A line that has gone is put last but one, so that payroll's own total stays at the foot.
    order = [*[*new][:-1], *(key for key in old if key not in new), *[*new][-1:]]
    lines = [Change(spelled[key], old.get(key), new.get(key)) for key in order]
    for side in (before, after):
        notes += [f"{spoken_month(side[0].period)} adds up {len(side)} payslips."] if len(side) > 1 else []
    currency = next((payslip.currency for payslip in [*after, *before] if payslip.currency), None)
    asked = _asked_for([line.name for line in lines], question)
    return Comparison(before[0].period, after[0].period, currency, lines, asked, " ".join(notes) or None)


def _added_up(month: list[Payslip]) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = {}
    for payslip in month:
        for name, amount in payslip.amounts.items():
            so_far = Decimal(0) if _RUNNING_TOTAL.search(name) else totals.get(name.casefold(), Decimal(0))
            totals[name.casefold()] = so_far + amount
    return totals


def _asked_for(names: Collection[str], question: str) -> list[str]:
    """Those that share a word with the question, or else net pay."""
    wants_totals, words = bool(_RUNNING_TOTAL.search(question)), _words(question)
    names = [name for name in names if bool(_RUNNING_TOTAL.search(name)) == wants_totals]
    return [name for name in names if _words(name) & words] or [name for name in names if _NET.search(name)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", _NET.sub("net", text).casefold())) - _TOO_COMMON
