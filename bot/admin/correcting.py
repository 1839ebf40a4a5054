"""Whoever reported someone sick closes that report, or takes it back."""

from datetime import date
from typing import Literal

from bot.admin.acting import carry_out
from bot.admin.forms import Entry, Form
from bot.admin.leave_fields import day_in
from bot.admin.outcomes import Outcome
from bot.jobs.kinds import Job
from bot.parts import Kit
from bot.slack.blocks import Block, paragraph, small_print
from bot.slack.fields import FormErrors, choice, date_picker, field
from hrms.leave.account import load_account
from hrms.leave.quotes import when
from hrms.leave.sick_corrections import check_correction, correct_report, correctable_reports
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.wording import spoken_day

_MOST_OFFERED = 20  # each needs its account, and the form must open within three seconds
_WHAT = {"back": "They are back at work", "never": "They weren't sick"}
_NONE = "You have no recent report to correct. Once the employee has changed one, it is theirs to correct."


class CorrectReport(Job):
    kind: Literal["correct_report"] = "correct_report"
    report_id: str
    back_on: date | None


def correct(kit: Kit, job: CorrectReport) -> None:
    def do(sitting: Sitting, reporter: Person) -> Outcome:
        report = correct_report(sitting, reporter, job.report_id, job.back_on)
        name = load_account(sitting, report.person_id).person.name
        if job.back_on:
            return Outcome(title=f"{name} is down as back on {spoken_day(job.back_on)}")
        return Outcome(title=f"The report that {name} is sick is taken back")

    carry_out(kit, job, "everyone", do)


def _fields(sitting: Sitting, reporter: Person) -> list[Block]:
    if not (reports := correctable_reports(sitting, reporter, _MOST_OFFERED)):
        return [paragraph(_NONE)]
    labels = {one.id: f"{account.person.name}, {when(account, one.days)}" for account, one in reports}
    account, latest = reports[0]
    return [
        field("report", "Report", choice("static_select", labels, latest.id)),
        field("what", "What has changed", choice("radio_buttons", _WHAT, "back")),
        field("day", "First day back", date_picker(account.today), optional=True),
        small_print("They are told, and the days go back to their balance."),
    ]


def _read(entry: Entry) -> CorrectReport:
    report_id, is_back = entry.values["report"], entry.values["what"] == "back"
    back_on = day_in(entry.values, "day") if is_back else None
    if is_back and back_on is None:
        raise FormErrors({"day": "Give their first day back at work."})
    check_correction(entry.sitting, entry.person, report_id, back_on)
    return CorrectReport(key=entry.key, user=entry.user, report_id=report_id, back_on=back_on)


CORRECT = Form("correct", "Correct a report", "Correct", "everyone", _fields, _read)
