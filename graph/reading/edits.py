"""The days of an open draft after a reply has changed them. What can't be told for sure is a Doubt."""

from collections.abc import Sequence
from dataclasses import replace

from graph.reading.anchoring import Anchor
from graph.reading.days import days_named, lasting
from graph.reading.doubt import Doubt, backwards, date_name, no_end, which_half
from graph.reading.grammar import Mention
from graph.reading.listings import MOST_DAYS, TOO_LONG, Setting, whole_days
from graph.reading.reading import Edit, Gap, OpenDraft
from hrms.calendars.days import Days, Part

UNSURE = "I'm not sure how that changes your days."


def edited_days(draft: OpenDraft, edit: Edit | None, mentions: Sequence[Mention], setting: Setting) -> Days:
    """`edit` is None when the reply has no word for what to do with the days that it names."""
    gap = draft.gap
    if gap and gap.lacks == "end" and edit in (None, "end") and _is_one_day_or_a_length(mentions):
        return _up_to_end(gap, mentions, setting)
    if gap and gap.lacks == "choice" and not edit and (chosen := _chosen(gap, mentions, setting)):
        return _applied(gap.edit, draft.days, chosen)
    edit = edit if edit and draft.days else "replace"
    try:
        named = days_named(mentions, _anchored(setting, draft, edit))
    except Doubt as doubt:
        if doubt.gap and doubt.gap.lacks == "half" and edit == "replace":
            _check_is_not_one_of_several(doubt.gap.days, draft.days)
        gap = answerable_gap(doubt, mentions)
        raise Doubt(str(doubt), gap and replace(gap, edit=edit)) from None
    if edit == "replace":
        _check_halves_carry_over(named, draft)
    return _applied(edit, draft.days, named)


def halved_days(draft: OpenDraft, part: Part | None) -> Days:
    """`part` is None for a half day that doesn't say which half."""
    if draft.gap and draft.gap.lacks == "half":
        days, edit = draft.gap.days, draft.gap.edit
    elif len(draft.days) == 1 and not draft.is_in_doubt:
        days, edit = draft.days, "replace"
    else:
        raise Doubt("I can't tell which day you mean by that.", draft.gap)
    if part is None:
        raise which_half(days, edit)
    return _applied(edit, draft.days, dict.fromkeys(days, part))


def answerable_gap(doubt: Doubt, mentions: Sequence[Mention]) -> Gap | None:
    """Choosing a day settles a doubt only if that day was all there was to the message's dates."""
    is_partial = doubt.gap and doubt.gap.lacks == "choice" and not _is_one_day_or_a_length(mentions)
    return None if is_partial else doubt.gap


def _anchored(setting: Setting, draft: OpenDraft, edit: Edit) -> Setting:
    if draft.is_in_doubt and edit in ("replace", "move"):  # they are talking about other days by now
        return _near(draft.gap.days if draft.gap else {}, edit, setting)
    return _near(draft.days, edit, setting) if draft.days else setting


def _near(days: Days, edit: Edit, setting: Setting) -> Setting:
    return replace(setting, anchor=Anchor(frozenset(days), edit, setting.writer.today, setting.outlook))


def _is_one_day_or_a_length(mentions: Sequence[Mention]) -> bool:
    return len(mentions) == 1 and (mentions[0].rule == "length" or mentions[0].is_one_day)


def _up_to_end(gap: Gap, mentions: Sequence[Mention], setting: Setting) -> Days:
    if gap.edit != "replace" or (mentions[0].rule == "length" and "pm" in gap.days.values()):
        raise Doubt(UNSURE)
    if mentions[0].rule == "length":
        return lasting(min(gap.days), mentions[0], setting)
    return _applied("end", gap.days, days_named(mentions, _near(gap.days, "end", setting)))


def _chosen(gap: Gap, mentions: Sequence[Mention], setting: Setting) -> Days:
    """The one of the offered days that the reply picks, if it does."""
    if len(mentions) != 1 or not mentions[0].is_one_day:
        return {}
    point = setting.point(mentions[0].children[0].children[0])
    return {
        day: point.part
        for day in gap.days
        if point.day == day.day
        and point.month in (None, day.month)
        and point.year in (None, day.year)
        and point.weekday in (None, day.weekday())
        and (point.month or len({offered.day for offered in gap.days}) == len(gap.days))
    }


def _check_halves_carry_over(named: Days, draft: OpenDraft) -> None:
    was_half = draft.days and "full" not in draft.days.values()
    if set(named.values()) != {"full"}:
        _check_is_not_one_of_several(named, draft.days)
    elif len(named) == 1 and (was_half or (draft.gap and draft.gap.lacks == "half")):
        raise which_half(named)


def _check_is_not_one_of_several(halves: Days, days: Days) -> None:
    if len(halves) == 1 and halves.keys() < days.keys():
        raise Doubt("I can't tell whether you still want the other days.")


def _applied(edit: Edit, days: Days, named: Days) -> Days:
    if not named or (edit in ("start", "end", "extend") and len(named) > 1):
        raise Doubt(UNSURE)
    match edit:
        case "add":
            days = _with(days, named)
        case "remove":
            days = _without(days, named)
        case "start":
            days = _starting(days, named)
        case "end" | "extend":
            days = _ending(days, named, may_shorten=edit == "end")
        case "move" if len(named) == 1 < len(days):
            raise Doubt(f"I can't tell whether you want only {date_name(min(named))}, or to start then.")
        case _:
            days = named
    if (max(days) - min(days)).days >= MOST_DAYS:
        raise Doubt(TOO_LONG)
    return dict(sorted(days.items()))


def _with(days: Days, named: Days) -> Days:
    if named.items() <= days.items():
        raise Doubt(f"{date_name(min(named))} is already in this request.")
    return days | {day: part if days.get(day, part) == part else "full" for day, part in named.items()}


def _without(days: Days, named: Days) -> Days:
    if strangers := named.keys() - days.keys():
        raise Doubt(f"{date_name(min(strangers))} is not in this request.")
    if any(part not in ("full", days[day]) for day, part in named.items()):
        raise Doubt(UNSURE)
    if named.keys() == days.keys():
        raise Doubt("That would leave no days at all.")
    return {day: part for day, part in days.items() if day not in named}


def _starting(days: Days, named: Days) -> Days:
    ((start, part),), first = named.items(), min(days)
    if start > max(days) or part == "am" or len(days) == 1:  # one day may be moved rather than lengthened
        raise no_end(start, part)
    kept = {day: part for day, part in days.items() if day > start}
    return kept | (whole_days(start, first) if start < first else {}) | named


def _ending(days: Days, named: Days, *, may_shorten: bool) -> Days:
    ((end, part),), last = named.items(), max(days)
    if end < min(days):
        raise backwards(min(days), end)
    if part == "pm" or (end <= last and not may_shorten):
        raise Doubt(UNSURE)
    kept = {day: part for day, part in days.items() if day < end}
    begins_after_lunch: Days = {last: "pm"} if days[last] == "pm" else {}
    return kept | (whole_days(last, end) | begins_after_lunch if end > last else {}) | named
