"""The days that a whole message names. Every mention must fit the one reading, or there is none."""

from collections.abc import Sequence
from datetime import date
from itertools import islice

from graph.reading.doubt import Doubt, date_name, no_end, unclear, which_half
from graph.reading.grammar import Mention
from graph.reading.listings import (
    MOST_DAYS,
    TOO_LONG,
    Placed,
    Setting,
    days_between,
    listing_days,
    period_days,
    whole_days,
)
from graph.reading.placing import WEEK, place
from graph.reading.vocabulary import PARTS
from hrms.calendars.days import ONE_DAY, Days, dates_between, share_of_day

# The rules that say where the days are. The others qualify them.
ANCHORS = ("listing", "period", "opening", "lasting", "since", "next_days")


def days_named(mentions: Sequence[Mention], setting: Setting) -> Days:
    """Empty when no day is named. Raises Doubt."""
    if all(mention.get("SOME") for mention in mentions):  # "some time off" is just a way to say leave
        return {}
    for unread in _of(mentions, "unread"):
        if setting.words(unread).lower() == "some time" and _has_a_firm_range(mentions):
            continue
        if unread.get("TIME"):
            raise Doubt("I can read whole days, mornings and afternoons, but not hours or times of day.")
        raise unclear(setting.words(unread))
    anchors = _of(mentions, *ANCHORS) or _of(mentions, "until")
    if not anchors:
        _check_nothing_is_begun(mentions, setting)
        return {}
    days = _agreed_days(anchors, mentions, setting)
    days = _halved(_up_to_return(days, mentions, setting), mentions, setting)
    _check_lengths(days, mentions, setting)
    if (max(days) - min(days)).days >= MOST_DAYS:
        raise Doubt(TOO_LONG)
    return dict(sorted(days.items()))


def _of(mentions: Sequence[Mention], *rules: str) -> list[Mention]:
    return [mention for mention in mentions if mention.rule in rules]


def _has_a_firm_range(mentions: Sequence[Mention]) -> bool:
    stretches = [stretch for listing in _of(mentions, "listing") for stretch in listing.children]
    return any(stretch.get("FROM") for stretch in stretches)


def _check_nothing_is_begun(mentions: Sequence[Mention], setting: Setting) -> None:
    for mention in mentions:
        if mention.value("DAYS") != 1:  # "a day off" is just a way to say leave
            raise Doubt(f"I see “{setting.words(mention)}”, but not the day on which your leave starts.")


def _agreed_days(anchors: list[Mention], mentions: Sequence[Mention], setting: Setting) -> Days:
    first, *others = anchors
    if first.rule != "opening":
        others += [end for end in _of(mentions, "until") if end is not first]
    days = _anchored_days(first, mentions, setting)
    for other in others:
        if other.rule == "until" or _anchored_days(other, mentions, setting) != days:
            raise Doubt(
                f"I see both “{setting.words(first)}” and “{setting.words(other)}”, "
                "and I can't tell how they fit together."
            )
    return days


def _anchored_days(anchor: Mention, mentions: Sequence[Mention], setting: Setting) -> Days:
    today = setting.writer.today
    match anchor.rule:
        case "listing":
            return listing_days(anchor, setting)
        case "period":
            return period_days(anchor, setting)
        case "opening":
            return _from_opening(anchor, mentions, setting)
        case "lasting":
            return _lasting_from(setting.placed(anchor), anchor, setting)
        case "next_days" if anchor.value("SHIFT") == 1:
            return _working_days(today + ONE_DAY, anchor.value("DAYS") or 0, setting)
        case "since" if setting.outlook != "ahead":
            return whole_days(place(setting.placed(anchor)[0], today, "past"), today)
        case "until" if setting.outlook in ("behind", "either"):
            point, last = setting.placed(anchor, today)
            return whole_days(today, last) | {last: "am" if point.part == "am" else "full"}
    raise unclear(setting.words(anchor))


def _from_opening(opening: Mention, mentions: Sequence[Mention], setting: Setting) -> Days:
    point, first = start = setting.placed(opening)
    match _of(mentions, "until"), _of(mentions, "length"):
        case [end], _:
            return days_between(start, setting.placed(end, first))
        case [], [length, *_]:
            return _lasting_from(start, length, setting)
        case [], [] if _of(mentions, "back"):
            return {first: "pm" if point.part == "pm" else "full"}
    raise no_end(first, point.part)


def _lasting_from(start: Placed, length: Mention, setting: Setting) -> Days:
    point, first = start
    if point.part != "full":
        raise unclear(point.words)
    return lasting(first, length, setting)


def lasting(first: date, length: Mention, setting: Setting) -> Days:
    if weeks := length.value("WEEKS"):
        return whole_days(first, first + WEEK * weeks - ONE_DAY)
    return _working_days(first, length.value("DAYS") or 0, setting)


def _working_days(first: date, count: int, setting: Setting) -> Days:
    if count == 0:
        raise Doubt("That comes to no days at all.")
    year = dates_between(first, first + ONE_DAY * MOST_DAYS)
    worked = list(islice((day for day in year if _is_worked(day, setting)), count))
    if len(worked) < count:
        raise Doubt(TOO_LONG)
    return whole_days(first, worked[-1])


def _up_to_return(days: Days, mentions: Sequence[Mention], setting: Setting) -> Days:
    """One day reaches to the return. Several must end just before it."""
    for back in _of(mentions, "back"):
        point, returning = setting.placed(back, max(days))
        if returning <= max(days) or point.part == "pm":
            raise unclear(setting.words(back))
        between = [day for day in whole_days(max(days), returning) if max(days) < day < returning]
        if missed := [day for day in between if _is_worked(day, setting)]:
            if len(days) > 1 or "am" in days.values():
                raise Doubt(f"I can't tell whether you are away on {date_name(missed[0])}.")
            days = whole_days(max(days), missed[-1]) | days
    return days


def _halved(days: Days, mentions: Sequence[Mention], setting: Setting) -> Days:
    """A morning that isn't beside its day counts only with "half day": it may be when the plane leaves."""
    halves, loose = _of(mentions, "half"), _of(mentions, "part")
    is_whole = set(days.values()) == {"full"}
    parts = {PARTS[part.value("PART") or 0] for part in loose}
    if halves and is_whole:
        if len(parts) != 1:
            raise which_half(days)
        return dict.fromkeys(days, parts.pop())
    if loose and parts != set(days.values()):
        raise unclear(setting.words(loose[0]))
    if setting.outlook != "ahead" and not halves and days == {setting.writer.today: "am"}:
        raise Doubt("I can't tell whether you mean only a half day this morning or all of today.")
    return days


def _check_lengths(days: Days, mentions: Sequence[Mention], setting: Setting) -> None:
    """People count either the days that they would have worked or all of them."""
    worked = sum(share_of_day(part) for day, part in days.items() if _is_worked(day, setting))
    named = sum(map(share_of_day, days.values()))
    for length in _of(mentions, "length"):
        weeks, count = length.value("WEEKS") or 0, length.value("DAYS")
        if count not in (worked, named) and not 0 < weeks * len(setting.writer.work_weekdays) == worked:
            raise Doubt(f"The dates that I see don't add up to “{setting.words(length)}”.")


def _is_worked(day: date, setting: Setting) -> bool:
    return day.weekday() in setting.writer.work_weekdays
