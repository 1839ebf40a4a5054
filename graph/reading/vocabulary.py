"""The words of day expressions, each with the kind of symbol that the grammar knows it as."""

from itertools import product

from graph.reading.words import phrases, word_set
from hrms.calendars.days import Part

Meaning = tuple[str, int]  # a kind of symbol, and its value where it has one

# Spelled out because the standard library's names follow the process's locale.
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
PARTS: tuple[Part, Part] = ("am", "pm")

_CARDINALS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
CARDINALS = {word: number for number, word in enumerate(_CARDINALS.split(), 1)}
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_TENS = {"twenty": 20, "thirty": 30}

# How many days or weeks one of each unit is.
UNITS: dict[str, Meaning] = {
    **dict.fromkeys(("day", "days"), ("DAYS", 1)),
    **dict.fromkeys(("week", "weeks", "wk", "wks"), ("WEEKS", 1)),
    "fortnight": ("WEEKS", 2),
}

FILLERS = word_set("the on of in off leave ( )")
POSSESSIVES = word_set("my our his her their your")
TIMES_OF_DAY = word_set("am pm oclock h hr hrs hour hours min mins minutes")

_SHIFTS = {"this": 0, "current": 0, "next": 1, "last": -1, "previous": -1}

_MEANINGS: dict[Meaning, str] = {
    ("RELATIVE", -2): "day before yesterday",
    ("RELATIVE", -1): "yesterday, yday",
    ("RELATIVE", 0): "today, todays, tdy, rest of the day, rest of today",
    ("RELATIVE", 1): "tomorrow, tomorrows, tmrw, tmr, tmw, tomo, tmrow, 2moro",
    ("RELATIVE", 2): "day after tomorrow, day after tmrw, day after tmr",
    ("THIS_PART", 0): "this morning",
    ("THIS_PART", 1): "this afternoon",
    ("PART", 0): "morning, forenoon, first half, 1st half",
    ("PART", 1): "afternoon, pm, second half, 2nd half, after lunch",
    ("HALF", 0): "half, half day, half days, half-day, halfday, half a day, a half day, a half-day, 1/2 day",
    ("COMING", 0): "coming, upcoming, this coming, this upcoming",
    ("SHIFT", -1): "past, this past",
    ("NAMED_WEEK", 1): "coming week, this coming week, upcoming week",
    ("NAMED_WEEK", 2): "week after next",
    ("WEEK_OF", 0): "week of, week commencing, week beginning, w/c, wc",
    (
        "REST_OF_WEEK",
        0,
    ): """rest of the week, rest of this week, rest of week, rest of my week, rest this week,
        remainder of the week, today and the rest of the week, today and rest of the week""",
    ("REST_OF_MONTH", 0): "rest of the month, rest of this month, rest of month, remainder of the month",
    ("REST_OF_YEAR", 0): "rest of the year, rest of this year, rest of year, remainder of the year",
    ("WHOLE", 0): "all, whole, entire, whole month, entire month",
    ("FROM", 0): """from, starting, starting from, starts, beginning, commencing, effective, wef, w.e.f.,
        w.e.f, with effect from""",
    ("SINCE", 0): "since",
    ("TO", 0): "to, -, ~",
    ("UNTIL", 0): "until, untill, till, til, through, thru, through to, up to, upto, up until",
    ("BETWEEN", 0): "between",
    ("AND", 0): "and, &, +, plus, as well as, and also",
    ("FOR", 0): "for",
    ("BACK", 0): """back, back to work, back at work, back in the office, back in office, back at my desk,
        back online, return, returning, return to work, returning to work, resume, resuming, resume work,
        resume duty, rejoin, rejoining""",
    # These change the meaning of a date that they stand beside, and are ordinary words elsewhere.
    ("BLUR", 0): """or, not, before, after, around, by, than, every, each, other, early, late, mid, middle,
        end, start, prior to, ahead of, working, either, /""",
    # The grammar has no rule for the remaining kinds, so that they are asked about and never passed over.
    ("TIME", 0): "noon, midday, lunchtime, hour, hours, hrs, eod, cob",
    ("OCCASION", 0): """christmas, xmas, thanksgiving, easter, diwali, holi, eid, new year, new years,
        boxing day, good friday, black friday, weekend, half term, half-term, labor day, memorial day,
        pongal, onam, navratri, dussehra, ramadan, hanukkah, passover""",
    ("SOME", 0): "some time, sometime, some days, few, couple, several",
    ("VAGUE", 0): """week, weeks, wk, fortnight, month, months, kw, cw, next year, last year,
        ago, onward, onwards, except, excepting, excluding,
        excluded, apart from, alternate, day after, day before, days after, days before, following day,
        mornings, afternoons, tonight, twenty, thirty, mondays, tuesdays, wednesdays, thursdays, fridays,
        saturdays, sundays, longer, further notice""",
    ("WORD", 0): "good morning, good afternoon, last minute, last-minute, all day, last night",
}


def _phrase_book() -> dict[tuple[str, ...], Meaning]:
    book = {phrase: meaning for meaning, listed in _MEANINGS.items() for phrase in phrases(listed)}
    for word, shift in _SHIFTS.items():
        book[(word,)] = ("SHIFT", shift)
        book[word, "week"] = book[word, "wk"] = ("NAMED_WEEK", shift)
        book[word, "month"] = ("NAMED_MONTH", shift)
    for (tens, base), (unit, number) in product(_TENS.items(), list(ORDINALS.items())[:9]):
        book[tens, unit] = book[tens, "-", unit] = ("ORDINAL", base + number)
    return book | _names_in_the_calendar()


def _names_in_the_calendar() -> dict[tuple[str, ...], Meaning]:
    book: dict[tuple[str, ...], Meaning] = {}
    for kind, names, first in (("WEEKDAY", WEEKDAYS, 0), ("MONTH", MONTHS, 1)):
        for value, name in enumerate(names, first):
            for spelling in (name, name[:3], *_SHORT_NAMES.get(name, ())):
                book[(spelling,)] = (kind, value)
                if spelling != name:
                    book[spelling, "."] = (kind, value)
    return book


_SHORT_NAMES = {
    "tuesday": ("tues",),
    "wednesday": ("weds",),
    "thursday": ("thur", "thurs"),
    "september": ("sept",),
}
PHRASES = _phrase_book()
LONGEST_PHRASE = max(map(len, PHRASES))
