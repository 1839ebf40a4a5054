import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest

from hrms.leave.transitions import CannotApprove, NotAllowed, OutOfDate
from tests.support.company import POLICY, days
from tests.support.servers import on_both_databases

MONDAY = days("2026-11-16")


def asked(company, name, leave_type="casual"):
    names = {company.id_of(who): who for who in ("cleo", "hana", "mira", "eli", "tom", "noa")}
    return [names[person_id] for person_id in company.submit(name, leave_type, MONDAY).asked]


def test_the_manager_decides(company):
    assert asked(company, "eli") == ["mira"]


def test_a_manager_who_has_left_is_passed_over(company):
    company.hire(
        "mira@example.com,Mira Shah,cleo@example.com,pune,2020-02-03,Mon-Fri,,2026-11-06",
        more_columns=",end_date",
    )
    assert asked(company, "eli") == ["cleo"]


def test_the_top_person_goes_to_the_fallback_approver(company):
    company.apply(POLICY.replace("hana@", "tom@"))
    assert asked(company, "cleo") == ["tom"]


def test_a_fallback_approver_never_gets_their_own_request(company):
    company.apply(POLICY.replace("hana@", "cleo@"))
    assert asked(company, "cleo") == ["hana"]


def test_the_only_hr_person_does_not_approve_their_own_hr_step(company):
    request = company.decide("cleo", company.submit("hana", "study", MONDAY))
    with pytest.raises(NotAllowed):
        company.decide("hana", request, step=1)
    assert company.decide("cleo", request, step=1).status == "approved"


@pytest.mark.parametrize("name", ["eli", "tom", "cleo", "hana", "noa"])
def test_nobody_else_decides(company, name):
    with pytest.raises(NotAllowed):
        company.decide(name, company.submit("eli", "casual", MONDAY))
    assert company.receipts() == ["submitted", "asked"]


def test_the_balance_is_checked_again_at_approval_but_notice_is_not(company, clock):
    first, second = (company.submit("eli", "vacation", days(day)) for day in ("2026-11-16", "2026-11-18"))
    clock.now += timedelta(days=10)
    company.open_with("eli", "vacation", 1)
    assert company.decide("mira", first).status == "approved"
    with pytest.raises(CannotApprove) as refusal:
        company.decide("mira", second)
    assert "needs 1 day, with 0 available" in refusal.value.problems[0]
    assert company.decide("mira", second, "denied").status == "denied"


def race(*attempts):
    start = threading.Barrier(len(attempts))

    def run(attempt):
        start.wait()
        with suppress(OutOfDate):
            return attempt()

    with ThreadPoolExecutor(len(attempts)) as pool:
        return [result for result in pool.map(run, attempts) if result]


@on_both_databases
def test_of_several_requests_for_the_last_days_one_wins(company):
    weeks = [days(f"2026-12-{day:02}", f"2026-12-{day + 2:02}") for day in (1, 8, 15, 22)]
    assert len(race(*(lambda week=week: company.submit("eli", "casual", week) for week in weeks))) == 1
    assert company.available("eli", "casual") == 0


@on_both_databases
def test_of_several_decisions_one_counts(company):
    request = company.submit("eli", "casual", MONDAY)
    (winner,) = race(*(lambda v=v: company.decide("mira", request, v) for v in ("approved", "denied") * 2))
    assert company.leave("eli")[0][2] == winner.status
    assert company.receipts().count("decided") == 1
