import re
from datetime import date, timedelta
from fractions import Fraction

import pytest
from sqlalchemy import update

from hrms.errors import RecordError
from hrms.policy.parsing import parse_policy
from hrms.tables import policy_versions
from tests.support.company import POLICY, days


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "notice_days",
            "notice_day",
            "Line 13: leave_types.vacation.notice_day: no such key; did you mean notice_days?",
        ),
        ("    notice_days: 7", "notice_days: 7\n  x:", "Line"),
        ("Asia/Kolkata", "Mumbai", "Line 2: timezone: 'Mumbai' is not a time zone"),
        ("GB-ENG", "GB-XX", "Line 6: locations.leeds.holidays: GB has no region 'XX'; it has ENG"),
        ("GB-ENG", "Narnia", "no public calendar for 'Narnia'"),
        (
            '"03-31"',
            '"02-29"',
            "Line 12: leave_types.vacation.carry_over.expires: '02-29' is not a day of every year",
        ),
        (
            "days_per_year: 3",
            "days_per_year: -3",
            "Line 16: leave_types.casual.days_per_year: should be from 0 to 3660 days",
        ),
        ("{days_per_year: 3}", "{}", "Line 16: leave_types.casual.days_per_year: this key is needed"),
        ("[manager, hr]", "manager", "Line 17: leave_types.study.approval: write a list"),
        ("approval: []", "approval: ", "Line 15: leave_types.sick.approval: write a list"),
        ("[earned]", "[Sick]", "'sick' names both vacation and sick"),
        ("  casual:", "  sick:", "Line 16: sick is already set on line 15"),
        ("  pune", "\tpune", "Line 5: this is not valid YAML"),
        (POLICY, "just words", "This is not a policy"),
        (POLICY, "a: &a [*a]", "an alias refers to itself"),
        (POLICY, "#" * 200_001, "longer than the limit"),
    ],
    ids=range(16),
)
def test_a_mistake_is_named_with_its_line(right, wrong, message):
    with pytest.raises(RecordError, match=re.escape(message)):
        parse_policy(POLICY.replace(right, wrong))


def test_yaml_does_not_get_to_reinterpret_values():
    text = POLICY.replace("pune: {}", "no: {holidays: NO, date_order: dmy}")
    policy = parse_policy(text.replace("days_per_year: 3", "days_per_year: 0.1"))
    assert policy.locations["no"].holidays == "NO"
    assert policy.leave_types["casual"].per_year.number == Fraction(1, 10)


def test_applying_the_same_policy_again_stores_nothing(company):
    assert not company.apply(POLICY + "# a comment\n").changed


def test_a_version_replaced_within_a_day_was_only_a_first_try(company, clock):
    clock.now += timedelta(hours=23)
    assert company.apply(POLICY.replace("days_per_year: 8", "days_per_year: 9")).effective_from is None
    assert company.balance("eli", "sick", "2026-02-01") == 9


def test_a_version_can_be_backdated_or_dated_ahead(company):
    raised = POLICY.replace("days_per_year: 8", "days_per_year: 9")
    company.apply(raised, date(2027, 1, 1))
    assert [company.balance("eli", "sick", on) for on in ("2026-12-31", "2027-01-01")] == [8, 9]
    assert company.apply(raised, date(2026, 1, 1)).displaced == (2,)
    assert [company.balance("eli", "sick", on) for on in ("2025-12-31", "2026-01-01")] == [8, 9]


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (POLICY.replace("hilo", "kona"), "worked at hilo"),
        (POLICY.replace("casual", "floating"), "Requests for casual are waiting"),
        (POLICY + 'leave_year_starts: "04-01"', "leave_year_starts must stay"),
    ],
    ids=["location", "type", "year"],
)
def test_a_policy_that_would_strand_the_record_is_refused(company, changed, message):
    company.submit("eli", "casual", days("2026-11-16"))
    with pytest.raises(RecordError, match=message):
        company.apply(changed)


def test_a_stored_policy_with_a_retired_calendar_can_be_replaced(company, record):
    with record.engine.begin() as db:
        db.execute(update(policy_versions).values(text=POLICY.replace("GB-ENG", "GB-OLD")))
    assert company.available("eli", "casual") == 3
    with pytest.raises(RecordError, match="GB-OLD no longer exists"):
        company.problems("tom", "casual", days("2026-11-16"))
    company.apply(POLICY)
    assert company.problems("tom", "casual", days("2026-11-16")) == []
