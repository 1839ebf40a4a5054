"""Importing opening balances."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from sqlalchemy import select

from hrms.batches import KEYS, Batch, Values
from hrms.calendars.weeks import Amount, Unit
from hrms.leave.account import Account, every_account
from hrms.leave.balances import balance_on, has_balance
from hrms.record import Sitting
from hrms.sheets import cells
from hrms.sheets.batches import Summary, correct, summarised
from hrms.sheets.columns import EMAIL, LEAVE_TYPE, Column, Layout
from hrms.sheets.owners import addresses, person_ids, rows_by_person
from hrms.sheets.sheet import Row, Sheet
from hrms.tables import openings
from hrms.wording import figure, measured

_BALANCE_NAMES = "balance, opening balance, days left, days remaining, remaining, balance days"
_HOURS_NAMES = "balance hours, balance in hours, balance hrs, hours left, hours remaining, hrs"
_DATE_NAMES = "as of date, as at, as on, balance date, effective date, date"
_UNIT = cells.one_of({"days": "days, day, d", "hours": "hours, hour, hrs, h"}, "is not days or hours")
LAYOUT = Layout(
    (
        EMAIL,
        LEAVE_TYPE,
        Column("days", cells.quantity, _BALANCE_NAMES, needed=True, unless=("hours", "unit")),
        Column("hours", cells.quantity, _HOURS_NAMES),
        Column("unit", _UNIT, "units"),
        Column("as_of", cells.day, _DATE_NAMES, needed=True, unless=("on",)),
        Column("on", cells.day),
        Column("carried", cells.quantity, "carried over, carry over, carried forward, carry forward"),
    )
)
_MOST: dict[Unit, int] = {"days": cells.MOST_DAYS, "hours": 9_999}


def store_balances(batch: Batch, sheet: Sheet) -> Summary:
    facts = list(_openings(batch.sitting, sheet))
    sheet.raise_mistakes()
    emails = addresses(batch.sitting)
    changes = correct(batch, openings, facts)
    summary = summarised(changes, len(facts), lambda fact, old: _described(emails, fact, old))
    return replace(summary, unchanged=len(sheet.rows) - len(changes))


def _openings(sitting: Sitting, sheet: Sheet) -> Iterator[Values]:
    key = KEYS[openings]
    standing = select(*openings.c[*key, "carried", "unit"]).where(openings.c.voided_in.is_(None))
    stored = {tuple(at): Amount(number, unit) for *at, number, unit in sitting.db.execute(standing)}
    rows = rows_by_person(sheet, person_ids(sitting))
    for account in every_account(sitting):
        for row in rows.get(account.person.id, []):
            at = (account.person.id, row["leave_type"], row["as_of"])
            if (stated := _stated(sheet, row, account)) and not sheet.is_repeat(row, "email", at):
                days, unit = stated
                carried = _carried(sheet, row, account, stated, stored.get(at))
                yield {**dict(zip(key, at, strict=True)), "days": days, "unit": unit, "carried": carried}


def _stated(sheet: Sheet, row: Row, account: Account) -> tuple[Fraction, Unit] | None:
    """None if the row is refused, or opens no balance."""
    column = "hours" if row["hours"] or "days" not in row.values else "days"
    leave_type, day = row["leave_type"], row["as_of"] or row["on"]
    if day is None:
        sheet.refuse(row, "as_of", "needs a value. Fill it in, or delete the row")
    elif not has_balance(account, leave_type, day):
        if row[column]:
            cure = "Delete the row, or give the type a days_per_year in the policy"
            sheet.refuse(row, column, f"is a balance, and {leave_type} has none. {cure}")
    elif not row[column]:
        sheet.refuse(row, column, "needs a value. Fill it in, or delete the row")
    elif row["days"] and row["hours"]:
        sheet.refuse(row, "hours", "stands beside an amount in days. Keep one of the two")
    elif unit := _unit(sheet, row, column, account):
        if row["as_of"]:
            return row[column].number, unit
        _check_export(sheet, row, column, Amount(row[column].number, unit), account)
    return None


def _unit(sheet: Sheet, row: Row, column: str, account: Account) -> Unit | None:
    """What the cell or the unit column says, else the heading. A bare "Balance" is in the type's own."""
    heading: Unit | None = "days" if "day" in sheet.titles[column].lower() else None
    named: set[Unit] = {unit for unit in (row[column].unit, row["unit"]) if unit}
    named |= {"hours"} if column == "hours" else set()
    unit: Unit = next(iter(named), heading or account.policy.unit(row["leave_type"]))
    if len(named) > 1:
        sheet.refuse(row, column, "is said to be in both days and hours. Make the row agree")
    elif abs(row[column].number) > _MOST[unit]:
        sheet.refuse(row, column, f"is more than the limit of {_MOST[unit]:,} {unit}. Correct it")
    elif unit == "hours" and row[column].may_be_thousands:
        sheet.refuse(row, column, "is ambiguous: its comma may mark thousands. Drop it, or write a point")
    else:
        return unit
    return None


def _check_export(sheet: Sheet, row: Row, column: str, stated: Amount, account: Account) -> None:
    """An export gives balances as a day ends. Taken for its beginning, that day's leave would count twice."""
    leave_type, day = row["leave_type"], row["on"]
    balance = figure(balance_on(account, leave_type, day).balance or 0)
    if figure(account.rules.converted(stated, leave_type, day)) != balance:
        cure = "To set a balance, give it as a day begins, with that day under as_of"
        sheet.refuse(row, column, f"differs from the record's {balance} at the end of {day}. {cure}")


def _carried(
    sheet: Sheet, row: Row, account: Account, stated: tuple[Fraction, Unit], stored: Amount | None
) -> Fraction:
    balance, unit = stated
    week = account.person.terms_on(row["as_of"]).week
    if "carried" not in row.values:
        return week.convert(stored, unit) if stored else Fraction(0)
    number, own_unit, _ = row["carried"] or (Fraction(0), None, False)
    if (carried := week.convert(Amount(number, own_unit or unit), unit)) and not 0 <= carried <= balance:
        sheet.refuse(row, "carried", f"is a part of {unit}, so it must be between 0 and that. Correct it")
    return carried


def _described(emails: Mapping[int | None, str], fact: Values, old: Values | None) -> str:
    subject = f"{emails[fact['person_id']]}, {fact['leave_type']} on {fact['as_of']}"
    return f"Change {subject}: {_amount(old)} → {_amount(fact)}" if old else f"Add {subject}: {_amount(fact)}"


def _amount(fact: Values) -> str:
    carried = f" ({figure(fact['carried'])} carried)" if fact["carried"] else ""
    return measured(fact["days"], fact["unit"]) + carried
