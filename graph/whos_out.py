"""Answering "who's out?". A reply holds names and days, and has no place for anything else."""

from dataclasses import dataclass

from hrms.calendars.days import Days
from hrms.leave.absences import Absence, away
from hrms.leave.account import Account
from hrms.leave.teams import team_around
from hrms.record import Sitting


@dataclass(frozen=True)
class WhosOut:
    absences: list[Absence]


def who_is_out(
    sitting: Sitting, account: Account, days: Days, mentioned: tuple[int | None, ...], text: str
) -> WhosOut:
    team, asked = team_around(sitting, account.person, account.today), days or [account.today]
    return WhosOut(away(sitting, team.colleagues, min(asked), max(asked)))
