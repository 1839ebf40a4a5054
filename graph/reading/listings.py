"""The days of one mention: a list of days and ranges, or a week or a month."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from graph.reading.anchoring import Anchor
from graph.reading.doubt import Doubt, backwards, either, unclear
from graph.reading.grammar import Mention
from graph.reading.placing import FORWARD, WEEK, Outlook, monday_of, place, place_after
from graph.reading.points import Point, month_after, point_of, with_shared_months
from graph.reading.reading import Writer
from graph.reading.words import Message
from hrms.calendars.days import ONE_DAY, Days, dates_between

MOST_DAYS = 366
TOO_LONG = "That is more than a year, which is longer than one request can be."
_LONGEST_STEP_OVER_A_WEEKEND = timedelta(days=4)  # "Friday and Tuesday", but not "Friday and Thursday"

Placed = tuple[Point, date]


@dataclass(frozen=True)
class Setting:
    """All that is needed to turn a mention into days."""

    message: Message
    writer: Writer
    outlook: Outlook
    anchor: Anchor | None = None  # for a reply to a draft

    def words(self, mention: Mention) -> str:
        return self.message.quote(mention.places)

    def point(self, mention: Mention) -> Point:
        return point_of(mention, self.message, self.writer)

    def placed(self, mention: Mention, previous: date | None = None) -> Placed:
        """The one point inside `mention`."""
        (child,) = mention.children
        _check_not_only_numbers(mention, [child], self)
        point = self.point(child)
        return point, self.date_of(point, previous)

    def date_of(self, point: Point, previous: date | None) -> date:
        if previous is None and self.anchor:
            return self.anchor.place(point)
        if previous is None:
            return place(point, self.writer.today, self.outlook)
        return place_after(point, previous, self.writer.today, self.outlook)


def whole_days(first: date, last: date) -> Days:
    if last < first:
        raise backwards(first, last)
    if (last - first).days >= MOST_DAYS:
        raise Doubt(TOO_LONG)
    return dict.fromkeys(dates_between(first, last), "full")


def days_between(start: Placed, end: Placed) -> Days:
    """A range can begin with an afternoon and end with a morning."""
    (opening, first), (closing, last) = start, end
    days = whole_days(first, last)
    if first == last and closing.is_only_a_weekday:
        raise either(closing.words, last, last + WEEK)
    if opening.is_only_a_weekday and closing.day and last - first >= WEEK:
        raise either(opening.words, first, first + (last - first) // WEEK * WEEK)
    if opening.part == "am" or closing.part == "pm" or (first == last and opening.part != closing.part):
        raise Doubt("I can't tell which of those days are half days.")
    return days | {first: opening.part, last: closing.part}


def listing_days(listing: Mention, setting: Setting) -> Days:
    placed = iter(_placed_points(listing, setting))
    stretches = [[next(placed) for _ in stretch.children] for stretch in listing.children]
    _check_halves(stretches)
    days: Days = {}
    for stretch in stretches:
        (point, day), end = stretch[0], stretch[-1]
        if days and point.month is None and _is_out_of_order(point, day, max(days)):
            raise unclear(setting.words(listing))
        more: Days = days_between((point, day), end) if len(stretch) == 2 else {day: point.part}
        days |= {day: part if days.get(day, part) == part else "full" for day, part in more.items()}
    return days


def period_days(period: Mention, setting: Setting) -> Days:
    today = setting.writer.today
    if period.get("WEEK_OF", "NAMED_WEEK", "REST_OF_WEEK"):
        return _week_days(period, setting)
    if period.get("REST_OF_YEAR"):
        return whole_days(today, date(today.year, 12, 31))
    if month := period.value("MONTH"):
        first = setting.date_of(Point(setting.words(period), period.value("YEAR"), month, 1), None)
    else:
        first = date(*month_after(today.year, today.month, period.value("NAMED_MONTH") or 0), 1)
    last = first.replace(day=monthrange(first.year, first.month)[1])
    return whole_days(today if period.get("REST_OF_MONTH") else first, last)


def _week_days(period: Mention, setting: Setting) -> Days:
    today = setting.writer.today
    day = setting.placed(period)[1] if period.children else today + WEEK * (period.value("NAMED_WEEK") or 0)
    monday = monday_of(day)
    sunday = monday + WEEK - ONE_DAY
    is_current = day == today and not period.children
    if (is_current or period.children) and day.weekday() > max(setting.writer.work_weekdays, default=6):
        raise Doubt(f"“{setting.words(period)}” could be the week that is ending or the one after it.")
    from_today = is_current and (setting.outlook in FORWARD or period.get("REST_OF_WEEK"))
    return whole_days(today if from_today else monday, sunday)


def _placed_points(listing: Mention, setting: Setting) -> list[Placed]:
    written = [point for stretch in listing.children for point in stretch.children]
    _check_not_only_numbers(listing, written, setting)
    weeks = [symbol.value for symbol in listing.symbols if symbol.kind == "NAMED_WEEK"]
    monday = monday_of(setting.writer.today) + WEEK * weeks[0] if weeks else None
    placed: list[Placed] = []
    for point in with_shared_months([setting.point(mention) for mention in written]):
        previous = placed[-1][1] if placed else None
        placed.append(
            (point, setting.date_of(point, monday if point.is_only_a_weekday and monday else previous))
        )
    if monday and (len(weeks) > 1 or monday_of(placed[-1][1]) != monday):
        raise unclear(setting.words(listing))
    return placed


def _is_out_of_order(point: Point, day: date, previous: date) -> bool:
    wraps = point.is_only_a_weekday and day.weekday() < previous.weekday()
    return day < previous or (wraps and day - previous > _LONGEST_STEP_OVER_A_WEEKEND)


def _check_not_only_numbers(mention: Mention, points: list[Mention], setting: Setting) -> None:
    """A bare "2 to 4" may be hours or people."""
    if all(symbol.kind in ("NUMBER", "PART") for point in points for symbol in point.symbols):
        raise unclear(setting.words(mention))


def _check_halves(stretches: list[list[Placed]]) -> None:
    """In "Thursday and Friday morning", Thursday may be a morning too."""
    parts = [stretch[0][0].part for stretch in stretches if len(stretch) == 1]
    if "full" in parts and (parts[0] == "am" or set(parts[1:]) - {"full"}):
        raise Doubt("I can't tell which of those days are half days.")
