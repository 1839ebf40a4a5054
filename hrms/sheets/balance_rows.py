"""The forms of a balances sheet: a row for each balance, or a column for each type."""

from collections.abc import Iterator
from dataclasses import replace

from hrms.policy.schema import Policy
from hrms.sheets import cells
from hrms.sheets.columns import EMAIL, LEAVE_TYPE, Column, Layout
from hrms.sheets.sheet import Row

_BALANCE_NAMES = "balance, opening balance, days left, days remaining, remaining, balance days"
_HOURS_NAMES = "balance hours, balance in hours, balance hrs, hours left, hours remaining, hrs"
_DATE_NAMES = "as of date, as at, as on, balance date, effective date, date"
_UNITS = cells.one_of({"days": "days, day, d", "hours": "hours, hour, hrs, h"}, "is not days or hours")
_UNIT = Column("unit", _UNITS, "units")
_AS_OF = Column("as_of", cells.day, _DATE_NAMES, needed=True, unless=("on",))
_BY_ROW = Layout(
    (
        EMAIL,
        LEAVE_TYPE,
        Column("days", cells.quantity, _BALANCE_NAMES, needed=True, unless=("hours", "unit")),
        Column("hours", cells.quantity, _HOURS_NAMES),
        _UNIT,
        _AS_OF,
        Column("on", cells.day),
        Column("carried", cells.quantity, "carried over, carry over, carried forward, carry forward"),
    )
)
_AFTER_A_TYPE = ("", "balance", "left", "remaining")
_UNIT_WORDS = ("", "days", "hours", "hrs", "in hours")


def layouts(policy: Policy) -> list[Layout]:
    types = list(_type_columns(policy))
    names = {column.name for column in types}
    return [_BY_ROW, Layout((EMAIL, _AS_OF, _UNIT, *types), suits=lambda found: bool(found & names))]


def _type_columns(policy: Policy) -> Iterator[Column]:
    taken = {column.name for column in _BY_ROW.columns}
    for key, kind in policy.leave_types.items():
        if key not in taken and any(rules.has_balance for rules in (kind, *kind.overrides)):
            called = (name.replace(",", " ") for name in (key, *policy.type_names[key]))
            yield Column(
                key, cells.quantity, ",".join(heading for name in called for heading in _headings(name))
            )


def _headings(name: str) -> Iterator[str]:
    for whole in (name, f"{name} leave"):
        for word in _AFTER_A_TYPE:
            for unit in _UNIT_WORDS:
                yield from (f"{whole} {word} {unit}", f"{whole} {unit} {word}")


def amounts_in(row: Row) -> Iterator[tuple[Row, str]]:
    """Each as a row about one type, with the column that holds it."""
    if "leave_type" in row.values:
        yield row, "hours" if row["hours"] or "days" not in row.values else "days"
        return
    for column, value in row.values.items():
        if isinstance(value, cells.Quantity):
            yield replace(row, values=row.values | {"leave_type": column}), column
