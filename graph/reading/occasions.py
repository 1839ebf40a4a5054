"""Named holidays: those of the writer's own calendar, and failing that the well-known ones."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache

from graph.reading.reading import Writer
from graph.reading.words import Message, phrases
from hrms.calendars.public import public_holidays

Name = tuple[str, ...]

# A calendar may list these on the weekday that stands in for them, which is not what "Christmas" means.
_FIXED = {
    "new year, new years, new years day, new year day": (1, 1),
    "valentines day": (2, 14),
    "st patricks day, saint patricks day": (3, 17),
    "juneteenth": (6, 19),
    "halloween": (10, 31),
    "veterans day": (11, 11),
    "christmas eve, xmas eve": (12, 24),
    "christmas, xmas, christmas day, xmas day": (12, 25),
    "boxing day": (12, 26),
    "new years eve, new year eve, nye": (12, 31),
}
# A country, the holiday's name in its public calendar, and how many days after it.
_MOVABLE = {
    "mlk day, martin luther king day": ("US", "Martin Luther King", 0),
    "presidents day": ("US", "Washington's Birthday", 0),
    "memorial day": ("US", "Memorial Day", 0),
    "labor day": ("US", "Labor Day", 0),
    "columbus day, indigenous peoples day": ("US", "Columbus Day", 0),
    "thanksgiving, thanksgiving day": ("US", "Thanksgiving", 0),
    "black friday": ("US", "Thanksgiving", 1),
    "cyber monday": ("US", "Thanksgiving", 4),
    "ash wednesday": ("DE", "Good Friday", -44),
    "maundy thursday": ("DE", "Good Friday", -1),
    "good friday": ("DE", "Good Friday", 0),
    "easter, easter sunday, easter day": ("DE", "Easter Monday", -1),
    "easter monday": ("DE", "Easter Monday", 0),
    "ascension day": ("DE", "Ascension Day", 0),
    "whit monday": ("DE", "Ascension Day", 11),
    "holi": ("IN", "Holi", 0),
    "dussehra, dasara": ("IN", "Dussehra", 0),
    "diwali, deepavali": ("IN", "Diwali", 0),
    "eid": ("IN", "Eid", 0),
}
_FIXED_BY_NAME = {name: day for listed, day in _FIXED.items() for name in phrases(listed)}
_MOVABLE_BY_NAME = {name: source for listed, source in _MOVABLE.items() for name in phrases(listed)}
WELL_KNOWN = frozenset({*_FIXED_BY_NAME, *_MOVABLE_BY_NAME})

_TOO_GENERAL = phrases("holiday, day off, company holiday, public holiday, bank holiday, observed, estimated")


def own_occasions(message: Message, writer: Writer) -> frozenset[Name]:
    """The holidays in the message that only the writer's calendar knows."""
    years = (writer.today.year, writer.today.year + 1)
    names = {name for year in years for _, name in _own(year, writer)} - WELL_KNOWN
    return frozenset(name for name in names if any(message.find(name)))


def dates_of(name: Name, year: int, writer: Writer) -> list[date]:
    if name in _FIXED_BY_NAME:
        return [date(year, *_FIXED_BY_NAME[name])]
    if own := sorted({day for day, known in _own(year, writer) if known in (name, (*name, "day"))}):
        return own
    if name not in _MOVABLE_BY_NAME:
        return []
    country, official, later = _MOVABLE_BY_NAME[name]
    listed = public_holidays(country, year).items()
    return sorted(day + timedelta(days=later) for day, known in listed if official in known)


def _own(year: int, writer: Writer) -> Iterator[tuple[date, Name]]:
    listed = writer.holidays_in(year) if writer.holidays_in else {}
    return ((day, name) for day, written in listed.items() for name in _names(written))


@lru_cache(maxsize=1024)
def _names(written: str) -> frozenset[Name]:
    """ "Diwali (Deepavali); Founders' Day" holds three."""
    names = (Message(name).texts for name in written.replace("(", ";").replace(")", ";").split(";"))
    return frozenset(name for name in names if name) - _TOO_GENERAL
