"""What payroll paid someone. No figure from here may reach a receipt, a log or a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from sqlalchemy import select

from hrms.record import Sitting
from hrms.tables import payslips


@dataclass(frozen=True)
class Payslip:
    period: date  # the pay day, or the first of the month
    currency: str | None
    amounts: dict[str, Decimal] = field(repr=False)  # by component, in payroll's order


def payslips_of(sitting: Sitting, person_id: int) -> list[Payslip]:
    """The earliest first."""
    theirs = select(payslips).where(payslips.c.person_id == person_id, payslips.c.voided_in.is_(None))
    return [
        Payslip(row.period, row.currency, {name: Decimal(amount) for name, amount in row.lines})
        for row in sitting.db.execute(theirs.order_by(payslips.c.period))
    ]


def stored_lines(amounts: Mapping[str, Decimal]) -> list[list[str]]:
    """Without trailing zeros, which a spreadsheet adds or drops each time that it saves."""
    return [[name, _digits(amount)] for name, amount in amounts.items()]


def _digits(amount: Decimal) -> str:
    digits = f"{amount or 0:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
