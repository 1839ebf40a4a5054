"""Symbols made of a number and its unit: "3 sick days", "in two weeks", "1h 30m", "2-4pm", "week 38"."""

from dataclasses import dataclass
from fractions import Fraction

from graph.reading.vocabulary import (
    AFTERNOON,
    CARDINALS,
    KINDS_OF_LEAVE,
    MORNING,
    NOON,
    Meaning,
    Symbol,
    kind_of,
)
from graph.reading.words import Message, is_digits, joined, word_set

_UNITS: dict[str, Meaning] = {
    **dict.fromkeys(("day", "days", "workdays", "weekdays"), ("DAYS", 1)),
    **dict.fromkeys(("week", "weeks", "wk", "wks"), ("WEEKS", 1)),
    **dict.fromkeys(("fortnight", "fortnights"), ("WEEKS", 2)),
    **dict.fromkeys(("month", "months"), ("MONTHS", 1)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), ("MINUTES", 60)),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), ("MINUTES", 1)),
}
_COUNTS = CARDINALS | {"a": 1, "an": 1, "another": 1, "forty": 40, "sixty": 60, "ninety": 90}
_BEFORE_A_UNIT = KINDS_OF_LEAVE | word_set("""- working work business calendar full whole entire consecutive
    straight more extra additional further single free mental health""")
_MOST_WORDS_BEFORE_A_UNIT = 2  # "3 paid vacation days"
_LEAVES = word_set("leave leaves cl cls el els sl sls pl casual earned privilege")
_BEFORE_LEAVES = word_set("apply avail take taking need want book mark deduct") | {""}
_AND_A_HALF = ("and", "a", "half")
_NUMBERED_WEEK = word_set("week weeks wk kw cw")
_MOST_WEEKS_IN_A_YEAR = 53

_HOUR = 60
_MIDDAY = 12 * _HOUR
_LUNCHTIME = range(_MIDDAY, _MIDDAY + _HOUR + 1)
_NOON_WORDS = word_set("noon midday lunchtime lunch")
_LEAVING = word_set("leave leaving finish finishing off out home")
_STARTING_WORK = joined("i, i'll, i will", "come, start, start work, log on")
_DAYS = ("WEEKDAY", "RELATIVE")


@dataclass(frozen=True)
class _Clock:
    minutes: int  # since midnight, or since noon where it doesn't say which
    is_plainly_a_time: bool
    has_its_half: bool
    stop: int


def amount_at(message: Message, place: int) -> Symbol | None:
    if _is_a_day_of_month(message, place):
        return None
    return (
        _week_number(message, place)
        or _length(message, place)
        or _between_times(message, place)
        or _lunchtime(message, place)
        or _time(message, place)
    )


def count_of(word: str) -> int | None:
    return int(word) if is_digits(word) and len(word) <= 3 else CARDINALS.get(word)


def _is_a_day_of_month(message: Message, place: int) -> bool:
    """As the 3 is in "Nov 3 pm", but not in "16 Nov 3 pm"."""
    has_its_day = message.at(place - 2)[:1].isdigit() or message.at(place - 2) == "of"
    return kind_of(message.at(place - 1)) == "MONTH" and not has_its_day and is_digits(message.at(place))


def _week_number(message: Message, place: int) -> Symbol | None:
    at = place + 1 + (message.at(place + 1) in ("#", "no", "number"))
    number, after = message.at(at), message.at(at + 1)
    if message.at(place) not in _NUMBERED_WEEK or not is_digits(number) or len(number) > 2:
        return None
    is_dated = kind_of(after) == "MONTH" or (after in ("-", "to") and message.at(place) in ("week", "wk"))
    if is_dated or after in _UNITS or not 0 < int(number) <= _MOST_WEEKS_IN_A_YEAR:
        return None
    return Symbol("WEEK_NUMBER", int(number), range(place, at + 1))


def _length(message: Message, place: int) -> Symbol | None:
    count, stop = _count(message, place)
    if count is None:
        return None
    counted = stop
    for _ in range(_MOST_WORDS_BEFORE_A_UNIT):
        stop += message.at(stop) in _BEFORE_A_UNIT
    if message.at(stop) not in _UNITS:
        return _leaves(message, count, range(place, counted))
    (kind, size), stop = _UNITS[message.at(stop)], stop + 1
    if message.texts[stop : stop + 3] == _AND_A_HALF:
        count, stop = count + Fraction(1, 2), stop + 3
    if kind == "MINUTES":
        return _minutes(message, count * size, range(place, stop))
    if count.denominator == 1:
        return Symbol(kind, int(count) * size, range(place, stop))
    is_in_halves = kind == "DAYS" and count.denominator == 2
    return Symbol("HALVES" if is_in_halves else "VAGUE", count.numerator, range(place, stop))


def _leaves(message: Message, count: Fraction, places: range) -> Symbol | None:
    """ "Apply 2 CL" and "take three leaves" count days."""
    is_a_count = message.at(places.start - 1) in _BEFORE_LEAVES and count.denominator == 1
    if is_a_count and message.at(places.stop) in _LEAVES and message.at(places.start) not in ("a", "an"):
        return Symbol("DAYS", int(count), places)
    return None


def _count(message: Message, place: int) -> tuple[Fraction | None, int]:
    word = message.at(place)
    whole, _, decimals = word.partition(".")
    if word == "half" and message.at(place + 1) in ("an", "hour"):
        return Fraction(1, 2), place + 1 + (message.at(place + 1) == "an")
    if word in ("fortnight", "fortnights") and message.at(place - 1) not in ("next", "last", "every", "this"):
        return Fraction(1), place
    if is_digits(whole) and is_digits(decimals) and len(word) <= 4:
        return Fraction(word), place + 1
    if (count := _COUNTS.get(word, count_of(word))) is None:
        return None, place
    if message.texts[place + 1 : place + 4] == _AND_A_HALF:
        return count + Fraction(1, 2), place + 4
    return Fraction(count), place + 1


def _minutes(message: Message, minutes: Fraction, places: range) -> Symbol:
    """With the minutes that follow the hours, as in "2h30", and with "early" or "late"."""
    place = places.stop + (message.at(places.stop) == "and")
    stop, more = places.stop, count_of(message.at(place))
    has_a_unit = message.at(place + 1) == "m" or _UNITS.get(message.at(place + 1)) == ("MINUTES", 1)
    if more is not None and (has_a_unit or " " not in message.quote(range(stop - 1, place + 1))):
        minutes, stop = minutes + more, place + 1 + has_a_unit
    stop += message.at(stop) in ("early", "late")
    return Symbol("MINUTES", round(minutes), range(places.start, stop))


def _between_times(message: Message, place: int) -> Symbol | None:
    opener = message.at(place) if message.at(place) in ("from", "between") else ""
    start = _clock(message, place + bool(opener))
    if not start:
        return None
    joiner = message.at(start.stop)
    is_joined = kind_of(joiner) in ("TO", "UNTIL") or (opener, joiner) == ("between", "and")
    end = _clock(message, start.stop + 1) if is_joined else None
    if not end or not (start.is_plainly_a_time or end.is_plainly_a_time):
        return None
    if kind_of(message.at(end.stop)) == "MONTH":
        return None
    minutes = end.minutes - start.minutes
    if not (start.has_its_half and end.has_its_half):
        minutes %= _MIDDAY
    return Symbol("MINUTES" if minutes > 0 else "TIME", minutes, range(place, end.stop))


def _lunchtime(message: Message, place: int) -> Symbol | None:
    """From it is the afternoon, and until it is the morning."""
    word, clock = message.at(place), _clock(message, place + 1)
    if not clock or not clock.is_plainly_a_time or clock.minutes not in _LUNCHTIME:
        return None
    if word in ("from", "after") or (word == "at" and _LEAVING & {message.at(place - n) for n in (1, 2)}):
        return Symbol("PART", AFTERNOON, range(place, clock.stop))
    if word == "at" and any(0 <= place - some.stop <= 1 for some in message.find_all(_STARTING_WORK)):
        return Symbol("PART", MORNING, range(place, clock.stop))
    day = message.at(clock.stop + (message.at(clock.stop) == "on"))
    ends_a_range = kind_of(day) in _DAYS or day == "the" or day[:1].isdigit()
    if kind_of(word) == "UNTIL" and not ends_a_range:
        return Symbol("PART", MORNING, range(place, clock.stop))
    return None


def _time(message: Message, place: int) -> Symbol | None:
    clock, is_at = _clock(message, place), message.at(place - 1) in ("at", "@")
    if not clock or not (clock.is_plainly_a_time or is_at):
        return None
    if message.at(place) in _NOON_WORDS and not is_at:
        is_a_meal = message.at(place) == "lunch" and kind_of(message.at(place - 1)) != "UNTIL"
        return None if is_a_meal else Symbol("PART", NOON, range(place, clock.stop))
    return Symbol("TIME", 0, range(place, clock.stop))


def _clock(message: Message, place: int) -> _Clock | None:
    word, after = message.at(place), message.at(place + 1)
    if word in _NOON_WORDS or (word, after) == ("12", "noon"):
        return _Clock(_MIDDAY, True, True, place + 1 + (word == "12"))
    hour, _, minute = word.replace(".", ":").partition(":")
    is_well_formed = (
        is_digits(hour) and len(hour) <= 2 and (not minute or (is_digits(minute) and len(minute) == 2))
    )
    if not is_well_formed or int(hour) > 24 or int(minute or 0) >= _HOUR:
        return None
    minutes = int(hour) * _HOUR + int(minute or 0)
    if after in ("am", "pm") and int(hour) <= 12:
        return _Clock(minutes % _MIDDAY + _MIDDAY * (after == "pm"), True, True, place + 2)
    is_named = after in ("oclock", "uhr")
    return _Clock(minutes, ":" in word or is_named, int(hour) > 12, place + 1 + is_named)
