"""The months that a question about pay names. Unlike leave, pay is looked for in the past."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_MONTH = re.compile(
    r"""\b(?:
      (?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?!\ (?:i|we|have|be)\b)|june?|july?
        |aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)
        (?:,?\ (?:of\ )?(?P<year>20\d\d|last\ year))?
      | (?P<iso_year>20\d\d)-(?P<iso_month>0[1-9]|1[0-2])
      | (?P<number>0?[1-9]|1[0-2])[/.](?P<number_year>20\d\d)
      | (?:last|past)\ (?P<count>[2-6]|two|three|four|five|six)
      | (?P<relative>month\ before\ last|(?:this|last|previous)\ month)
    )\b""",
    re.VERBOSE,
)
_BACK = {"this month": 0, "last month": 1, "previous month": 1, "month before last": 2}


def months_in(text: str, today: date, latest: date) -> list[date]:
    """Each as its first day, the earliest first. "The last three" count back from `latest`."""
    found = _MONTH.finditer(" ".join(text.lower().split()))
    return sorted({month for match in found for month in _months(match, today, latest)})


def spoken_month(month: date) -> str:
    return f"{calendar.month_name[month.month]} {month.year}"


def _months(match: re.Match[str], today: date, latest: date) -> Iterator[date]:
    if count := match["count"]:
        yield from (_before(latest, back) for back in range(_COUNTS.get(count) or int(count)))
    elif relative := match["relative"]:
        yield _before(today, _BACK[relative])
    elif name := match["name"]:
        number = _NAMES.index(name[:3]) + 1
        year = {None: today.year - (number > today.month), "last year": today.year - 1}.get(match["year"])
        yield date(year or int(match["year"]), number, 1)
    else:
        yield date(int(match["iso_year"] or match["number_year"]), int(match["iso_month"] or match["number"]), 1)


def _before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    return date(year, month + 1, 1)
