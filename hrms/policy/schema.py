"""What a policy file may say."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)

from hrms.calendars.public import check_calendar_code

Step = Literal["manager", "hr"]
DateOrder = Literal["DMY", "MDY"]


def _unless_stored(check: Callable[[str], str]) -> AfterValidator:
    """Libraries retire zones and regions. A stored version must still open, or it could not be replaced."""

    def checked(value: str, info: ValidationInfo) -> str:
        try:
            return check(value)
        except ValueError:
            if info.context and info.context["stored"]:
                return value
            raise

    return AfterValidator(checked)


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; write one such as Europe/London") from None
    return name


def _month_day(text: str) -> str:
    try:
        day = date.fromisoformat(f"2001-{text}")  # not a leap year: the day must exist in every year
    except ValueError:
        raise ValueError(f'{text!r} is not a day of every year; write month-day, such as "03-31"') from None
    return f"{day:%m-%d}"


_Zone = Annotated[str, _unless_stored(_zone)]
_MonthDay = Annotated[str, AfterValidator(_month_day)]
_AnyCaseOrder = Annotated[DateOrder, BeforeValidator(lambda text: str(text).upper())]
_Amount = Annotated[Decimal, Field(ge=0, le=3660, decimal_places=6)]
_Count = Annotated[int, Field(ge=0, le=3660)]
_Name = Annotated[str, Field(min_length=1, max_length=60)]  # short enough for a Slack button


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class CarryOver(_Section):
    max_days: _Amount | None = None
    expires: _MonthDay | None = None


class LeaveType(_Section):
    name: _Name | None = None
    aliases: list[_Name] = []
    days_per_year: _Amount
    accrual: Literal["yearly", "monthly"] = "yearly"
    carry_over: CarryOver | None = None
    notice_days: _Count = 0
    past_days: _Count = 0
    max_consecutive_days: Annotated[_Count, Field(ge=1)] | None = None
    approval: list[Step] = ["manager"]


class Location(_Section):
    timezone: _Zone | None = None
    holidays: Annotated[str, _unless_stored(check_calendar_code)] | None = None
    date_order: _AnyCaseOrder | None = None


class Approvals(_Section):
    remind_after_working_days: _Count | None = None
    escalate_after_working_days: _Count | None = None


class Policy(_Section):
    company: str
    timezone: _Zone
    date_order: _AnyCaseOrder = "DMY"
    leave_year_starts: _MonthDay = "01-01"
    fallback_approver: Annotated[str, AfterValidator(str.lower)] | None = None
    approvals: Approvals = Approvals()
    locations: Annotated[dict[_Name, Location], Field(min_length=1)]
    leave_types: Annotated[dict[_Name, LeaveType], Field(min_length=1, max_length=100)]

    @model_validator(mode="after")
    def _each_name_means_one_type(self) -> Self:
        owners: dict[str, str] = {}
        for key, names in self.type_names.items():
            for name in (key, *names):
                if (owner := owners.setdefault(name.casefold(), key)) != key:
                    raise ValueError(f"{name!r} names both {owner} and {key}; remove it from one of them")
        return self

    @property
    def type_names(self) -> dict[str, list[str]]:
        """Each leave type's key, and what else people may call it."""
        return {key: [*rule.aliases, *filter(None, [rule.name])] for key, rule in self.leave_types.items()}

    def label(self, leave_type: str) -> str:
        """Also for a type that only an earlier version has."""
        rule = self.leave_types.get(leave_type)
        if rule and rule.name:
            return rule.name
        words = leave_type.replace("_", " ")
        stands_alone = words.lower().endswith(("leave", "vacation", "holiday", "off", "pto", "day", "days"))
        return words[0].upper() + words[1:] + ("" if stands_alone else " leave")

    def zone_at(self, location: str) -> ZoneInfo:
        return ZoneInfo(self.locations[location].timezone or self.timezone)

    def date_order_at(self, location: str) -> DateOrder:
        return self.locations[location].date_order or self.date_order

    def leave_year_start(self, day: date) -> date:
        """The first day of the leave year that holds `day`."""
        start = date.fromisoformat(f"{day.year:04}-{self.leave_year_starts}")
        return start if start <= day else start.replace(year=day.year - 1)
