"""A request's days as cells: a range with one part or, where that can't say it, an exact list."""

import re
from datetime import date
from typing import cast

from hrms.calendars.days import ONE_DAY, Days, Part, dates_between
from hrms.sheets.cells import Conventions
from hrms.sheets.dates import read_date

MOST_DAYS = 366

# A request made in Slack may hold separate days that lie further apart than any one range.
_MOST_EXACT_DAYS = 4 * MOST_DAYS
_RUN = re.compile(r"(?P<first>\d{4}-\d\d-\d\d)(?:\.\.(?P<last>\d{4}-\d\d-\d\d))?(?: (?P<part>am|pm))?")
_CURE = "is not a list of days. Write one such as 2026-11-16..2026-11-18; 2026-11-20 am"


def read_exact_days(cell: str, _: Conventions) -> Days:
    days: Days = {}
    for run in cell.lower().split(";"):
        if not (match := _RUN.fullmatch(run.strip())):
            raise ValueError(_CURE)
        first, last = read_date(match["first"], None), read_date(match["last"] or match["first"], None)
        if first > last or (days and first <= max(days)):
            raise ValueError("is out of order. List each day once, the earliest first")
        if (last - min(days, default=first)).days >= _MOST_EXACT_DAYS:
            raise ValueError(f"spans more than the limit of {_MOST_EXACT_DAYS} days. Split it into rows")
        days |= dict.fromkeys(dates_between(first, last), cast(Part, match["part"] or "full"))
    return days


def day_cells(days: Days) -> tuple[str | None, str | None]:
    """Under part, and under exact_days."""
    runs = _runs(days)
    if len(runs) == 1 and len(days) <= MOST_DAYS:
        return None if runs[0][2] == "full" else str(runs[0][2]), None
    return None, "; ".join(_written(*run) for run in runs)


def _runs(days: Days) -> list[tuple[date, date, Part]]:
    runs: list[tuple[date, date, Part]] = []
    for day, part in sorted(days.items()):
        first = runs.pop()[0] if runs and runs[-1][1:] == (day - ONE_DAY, part) else day
        runs.append((first, day, part))
    return runs


def _written(first: date, last: date, part: Part) -> str:
    return f"{first}" + (f"..{last}" if last != first else "") + (f" {part}" if part != "full" else "")
