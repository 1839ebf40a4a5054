"""Importing a spreadsheet: all of its rows or none."""

from dataclasses import replace

from hrms import receipts
from hrms.batches import Batch
from hrms.errors import RecordError
from hrms.leave.repairs import repairing
from hrms.policy.schema import DateOrder
from hrms.policy.versions import lock_imports, policy_history
from hrms.record import Sitting
from hrms.sheets import balances, holidays, leave, leave_rows, payslips, people
from hrms.sheets.batches import Summary, first_few
from hrms.sheets.cells import Conventions
from hrms.sheets.money import DecimalMark
from hrms.sheets.sheet import read_sheet

IMPORTS = {
    "people": (people.LAYOUT, people.store_people),
    "balances": (balances.LAYOUT, balances.store_balances),
    "leave": (leave_rows.LAYOUT, leave.store_leave),
    "holidays": (holidays.LAYOUT, holidays.store_holidays),
    "payslips": (payslips.LAYOUT, payslips.store_payslips),
}


def import_sheet(
    sitting: Sitting,
    kind: str,
    data: bytes,
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
) -> Summary:
    """Raises RecordError, with every mistake, before anything is written."""
    layout, store = IMPORTS[kind]
    version = policy_history(sitting).latest
    sheet = read_sheet(data, kind, layout, Conventions(version.policy, date_order, decimal_mark))
    lock_imports(sitting)  # only now: on SQLite, Slack's events wait while this is held
    if policy_history(sitting).latest.number != version.number:
        raise RecordError("Nothing was imported: the policy changed while the file was read. Try again.")
    batch = Batch(sitting, kind)
    with repairing(batch) as repairs:
        summary = store(batch, sheet)
    if batch.exists:
        receipts.issue(
            sitting,
            "imported",
            policy_version=version.number,
            batch=batch.id,
            added=summary.added,
            changed=summary.changed,
            cancelled=summary.cancelled,
        )
    repaired = first_few(repairs.lines, len(repairs.lines))
    return replace(summary, notes=sheet.notes, repairs=repaired, batch=batch.id if batch.exists else None)
