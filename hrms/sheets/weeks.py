"""A working week as one cell, such as Mon-Fri or "Mon, Wed, Fri"."""

import re

from hrms.calendars.weeks import Week
from hrms.sheets.cells import Conventions

_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_MINUTES = 8 * 60
_CURE = "is not a working week. Write one such as Mon-Fri, Sun-Thu or Mon Wed Fri"

USUAL_WEEK = Week((_DAY_MINUTES,) * 5 + (0, 0))


def read_week(cell: str, _: Conventions) -> Week:
    joined = re.sub(r" ?(?:[-–—]|\bto\b|\bthrough\b) ?", "-", cell.lower().replace(".", ""))
    worked: set[int] = set()
    for run in re.findall(r"[^,;/+&| ]+", re.sub(r"\band\b", " ", joined)):
        ends = [_weekday(name) for name in run.split("-")]
        if len(ends) > 2:  # Mon-Wed-Fri is a list
            worked.update(ends)
        else:
            worked.update((ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1))
    if not worked:
        raise ValueError(_CURE)
    return Week(tuple(_DAY_MINUTES if weekday in worked else 0 for weekday in range(7)))


def written_week(weekdays: frozenset[int]) -> str:
    names = [_NAMES[weekday][:3].title() for weekday in sorted(weekdays)]
    is_one_run = len(names) > 2 and max(weekdays) - min(weekdays) == len(names) - 1
    return f"{names[0]}-{names[-1]}" if is_one_run else " ".join(names)


def _weekday(word: str) -> int:
    fitting = [number for number, name in enumerate(_NAMES) if name.startswith(word)]
    if len(fitting) != 1:
        raise ValueError(_CURE)
    return fitting[0]
