from datetime import date

import pytest

from tests.support.servers import on_both_databases

HEADER = "email,leave_type,days,as_of"


def balance(office, on, leave_type="vacation"):
    rows = office.export("balances", "balance", on, email="ben@example.com", leave_type=leave_type)
    return rows[0][0]


@on_both_databases
def test_an_opening_balance_is_corrected_and_keeps_its_carried_days(office):
    opening = "ben@example.com,vacation,24,2027-01-01"
    assert office.load("balances", f"{HEADER},carried", f"{opening},4") == (1, 0, 0)
    assert office.load("balances", HEADER, opening) == (0, 0, 1)
    assert office.load("balances", HEADER, opening.replace("24", "22.5")) == (0, 1, 0)
    assert [balance(office, date(2027, 3, 31)), balance(office, date(2027, 4, 1))] == [22.5, 18.5]


def test_amounts_are_exported_to_two_decimals(office):
    assert balance(office, date(2026, 1, 31), "study") == 0.83


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["email,leave_type,hours,as_of", "ben@example.com,sick,8,2026-11-01"], "hours are not supported"),
        ([f"{HEADER},unit", "ben@example.com,sick,8,2026-11-01,hours"], "is not supported"),
        ([f"{HEADER},carried", "ben@example.com,sick,2,2026-11-01,3"], "between 0 and that"),
        ([HEADER, "ben@example.com,sick,4000,2026-11-01"], "limit of 999 days"),
        ([HEADER, "ben@example.com,PTO,1,2026-11-01", "ben@example.com,vacation,2,2026-11-01"], "duplicate"),
    ],
)
def test_refusals(office, lines, expected):
    assert expected in office.refusal("balances", *lines)


@on_both_databases
def test_a_late_holiday_gives_a_day_back(office):
    office.load("leave", "email,leave_type,start,end", "ben@example.com,vacation,2026-11-16,2026-11-18")
    assert office.load("holidays", "location,date,name", "Pune,2026-11-17,Poling day") == (1, 0, 0)
    assert office.load("holidays", "location,date,name", "Pune,2026-11-17,Polling day") == (0, 1, 0)
    assert office.load("holidays", "location,date,name", "Pune,2026-11-17,Polling day") == (0, 0, 1)
    assert office.export("leave", "days") == [(2,)]
    assert "duplicate" in office.refusal("holidays", "location,date,name", *["pune,2026-12-01,A"] * 2)
