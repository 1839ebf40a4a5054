"""The forms that take a file."""

from bot.admin.downloading import too_large
from bot.admin.forms import Entry, Form
from bot.admin.held import Upload
from bot.admin.leave_fields import day_in
from bot.admin.uploading import Rehearse
from bot.slack.blocks import Block
from bot.slack.fields import FormErrors, choice, date_picker, field, file_picker, tidied
from handbook.formats.readers import FORMATS
from hrms.people.person import Person
from hrms.record import Sitting
from hrms.sheets.importing import IMPORTS

_ORDERS = {"DMY": "3 April: the day comes first", "MDY": "March 4: the month comes first"}
_MARKS = {".": "A point: 1,234.50", ",": "A comma: 1.234,50"}
_IF_ASKED = "Only needed if the file leaves it in doubt."
_MEANWHILE = "I'm reading the file. What it would do will arrive in your Messages tab, for you to apply."
_MOST_IN_A_NAME = 255


def _sheet_fields(_: Sitting, __: Person) -> list[Block]:
    kinds = choice("static_select", {kind: kind.capitalize() for kind in IMPORTS}, None)
    order, mark = choice("static_select", _ORDERS, None), choice("static_select", _MARKS, None)
    return [
        field("what", "What is in it", kinds),
        field(
            "file",
            "File",
            file_picker(),
            hint="CSV or Excel, with a row of headings. An export of people or leave shows them.",
        ),
        field("date_order", "03/04/2026 means", order, optional=True, hint=_IF_ASKED),
        field("decimal_mark", "Decimal mark in payslips", mark, optional=True, hint=_IF_ASKED),
    ]


def _policy_fields(_: Sitting, __: Person) -> list[Block]:
    begins = "Leave it empty for today, or to correct a version that is under a day old."
    return [
        field("file", "File", file_picker(), hint="YAML. Export the leave policy to start from today's."),
        field("effective", "Holds from", date_picker(None), optional=True, hint=begins),
    ]


def _document_fields(_: Sitting, __: Person) -> list[Block]:
    return [field("file", "File", file_picker(), hint=f"{FORMATS}. It replaces an upload of the same name.")]


def _read(entry: Entry, what: str) -> Rehearse:
    values, file = entry.values, entry.values["file"][0]
    upload = Upload(
        what=what,
        name=tidied(file.get("name"))[-_MOST_IN_A_NAME:] or "the file",
        effective=day_in(values, "effective"),
        date_order=values.get("date_order"),
        decimal_mark=values.get("decimal_mark"),
    )
    if file.get("size", 0) > upload.most_bytes:
        raise FormErrors({"file": too_large(upload.most_bytes)})
    return Rehearse(key=entry.key, user=entry.user, file_id=file["id"], upload=upload)


SHEET = Form(
    "sheet", "Upload a sheet", "Check", "hr", _sheet_fields, lambda e: _read(e, e.values["what"]), _MEANWHILE
)
POLICY = Form(
    "policy", "Upload a policy", "Check", "hr", _policy_fields, lambda e: _read(e, "policy"), _MEANWHILE
)
DOCUMENT = Form(
    "document",
    "Upload a document",
    "Check",
    "operators",
    _document_fields,
    lambda e: _read(e, "document"),
    _MEANWHILE,
)
