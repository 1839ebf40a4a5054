"""Amounts and dates as people read them. English, whatever the machine's locale."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from hrms.calendars.days import ONE_DAY, Days, Part, dates_between
from hrms.calendars.weeks import Measure

_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_PARTS: dict[Part, str] = {"full": "", "am": " (morning)", "pm": " (afternoon)"}


def rounded(amount: Fraction) -> Decimal:
    exact = Decimal(amount.numerator) / amount.denominator
    return exact.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0  # adding 0 turns -0.00 into 0.00


def figure(amount: Fraction | int) -> str:
    return f"{rounded(Fraction(amount)).normalize():f}"


def counted(amount: Fraction | int, noun: str = "day") -> str:
    shown = figure(amount)
    return f"{shown} {noun}" if shown == "1" else f"{shown} {noun}s"


def measured(amount: Fraction, unit: Measure) -> str:
    return counted(amount, unit.removesuffix("s"))


def listed(items: Sequence[str], last_joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last_joint} {items[-1]}" if len(items) > 1 else "".join(items)


def spoken_day(day: date) -> str:
    return f"{_WEEKDAYS[day.weekday()]} {day.day} {_MONTHS[day.month - 1]} {day.year}"


def spoken_days(days: Days, is_worked: Callable[[date], bool] = lambda _: True) -> str:
    """Such as "Mon 16 – Wed 18 Nov 2026". A gap that holds no working day does not break a run."""
    runs: list[tuple[date, date, Part]] = []
    for day, part in sorted(days.items()):
        gap = dates_between(runs[-1][1] + ONE_DAY, day - ONE_DAY) if runs else iter(())
        if runs and runs[-1][2] == part and not any(map(is_worked, gap)):
            runs[-1] = (runs[-1][0], day, part)
        else:
            runs.append((day, day, part))
    return listed([_spoken_run(first, last) + _spoken_part(part) for first, last, part in runs])


def _spoken_part(part: Part) -> str:
    return f" ({counted(Fraction(part, 60), 'hour')})" if isinstance(part, int) else _PARTS[part]


def _spoken_run(first: date, last: date) -> str:
    if first == last:
        return spoken_day(first)
    shared_words = 0 if first.year != last.year else 1 if first.month != last.month else 2
    return f"{' '.join(spoken_day(first).split()[: 4 - shared_words])} – {spoken_day(last)}"
