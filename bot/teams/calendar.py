"""A manager's whole calendar, two weeks at a time."""

from dataclasses import dataclass
from typing import Literal

from slack_bolt import Ack, App

from bot.parts import Kit
from bot.slack.blocks import Block, Message, bold, button, buttons, paragraph
from bot.slack.incoming import Payload, click_key, numbered, value_of
from bot.slack.modals import InPlace, answer_in_place, open_empty
from bot.teams import controls
from bot.teams.grid import dates_of, grid_blocks
from graph.team_calendar import TeamCalendar, team_calendar
from hrms.leave.account import load_account

_TITLE = "Team calendar"
_LAST_PAGE = 25  # a year ahead


class ShowCalendar(InPlace):
    kind: Literal["show_calendar"] = "show_calendar"
    page: int


@dataclass(frozen=True)
class Calendars:
    kit: Kit

    def listen(self, app: App) -> None:
        app.action(controls.SHOW_CALENDAR)(self._opened)
        app.action(numbered(controls.TURN_CALENDAR))(self._turned)

    def show(self, job: ShowCalendar) -> None:
        calendar = None
        if person := self.kit.person_behind(job):
            with self.kit.record.open() as sitting:
                calendar = team_calendar(sitting, load_account(sitting, person.id), job.page)
        blocks = _page(calendar, job.page) if calendar else [paragraph("Nobody reports to you at present.")]
        answer_in_place(self.kit, job, _TITLE, Message(_TITLE, blocks))

    def _opened(self, ack: Ack, body: Payload) -> None:
        self._queue(body, open_empty(self.kit, body, _TITLE))
        ack()

    def _turned(self, ack: Ack, body: Payload) -> None:
        self._queue(body, body["view"]["id"])
        ack()

    def _queue(self, click: Payload, view_id: str) -> None:
        page = next((n for n in range(_LAST_PAGE + 1) if str(n) == value_of(click)), 0)
        self.kit.queue.add(
            ShowCalendar(key=click_key(click), user=click["user"]["id"], view_id=view_id, page=page)
        )


def _page(calendar: TeamCalendar, page: int) -> list[Block]:
    turns = [
        button(label, f"{controls.TURN_CALENDAR}.{n}", str(to))
        for n, (label, to) in enumerate([("Earlier", page - 1), ("Later", page + 1)])
        if 0 <= to <= _LAST_PAGE
    ]
    return [paragraph(bold(dates_of(calendar))), buttons(*turns), *grid_blocks(calendar)]
