"""Code routes to the same tools."""

from datetime import date

import pytest

from graph.helpdesk.answer import Answer
from graph.leave.state import Said
from graph.pay.answers import Comparison, Payslips
from graph.replies import Balances, Holidays, Note, Several, Statement, WorkingDays
from graph.tickets import MyTickets
from graph.whos_out import WhosOut


@pytest.fixture
def desk(desk_with):
    return desk_with(None)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("why is my take-home lower this month?", [Comparison]),
        ("What was my net pay in October?", [Payslips]),
        ("show me last month's payslip", [Payslips]),
        ("what was October's net pay?", [Payslips]),
        ("my payslip for September please", [Payslips]),
        ("how much bonus did I get in September", [Payslips]),
        ("when is payday?", [Answer]),
        ("my tickets", [MyTickets]),
        ("is Mira off next Sunday?", [WhosOut]),
        ("has HR replied yet?", [MyTickets]),
        ("delegate my approvals to Tom", [Note]),
        ("any news on T-3?", [MyTickets]),
        ("can I expense my train tickets?", [Answer]),
        ("what's my balance and when is the next holiday?", [Balances, Holidays]),
        ("how many days will I have in March? And who is out on Monday?", [Statement, WhosOut]),
        ("what is the learning budget? Does it cover conferences?", [Answer]),
        ("how much does Mira earn?", [Note]),
        ("show me @someone's payslip", [Note]),
        ("send me the payslip of @someone", [Note]),
        ("is @someone off on Monday and what was my net pay?", [WhosOut, Payslips]),
        ("show me someone else's payslip", [Note]),
    ],
)
def test_each_question_reaches_its_tools(desk, text, kinds):
    reply = desk.say("eli", text)
    assert [type(one) for one in (reply.replies if isinstance(reply, Several) else [reply])] == kinds


def test_working_days_are_counted_by_the_askers_own_week_and_holidays(desk):
    reply = desk.say("tom", "how many working days are there in December?")
    assert isinstance(reply, WorkingDays)
    assert (reply.count, [*reply.holidays]) == (18, [date(2026, 12, day) for day in (25, 26, 28)])


@pytest.mark.parametrize(
    ("text", "count"), [("what are the holidays next year?", 10), ("which holidays are left this year?", 3)]
)
def test_a_years_holidays_are_listed(desk, text, count):
    assert len(desk.say("tom", text).holidays) == count


def test_a_request_beside_a_question_gets_both_also_after_a_crash(desk, company):
    said = Said("can I take 23 Nov off and what does the handbook say about notice?")
    first, again = (desk.threads.receive("m", company.id_of("eli"), said) for _ in range(2))
    assert "seven days" in first.answers.replies[0].text
    assert [*desk.draft(first.request_id).days] == [date(2026, 11, 23)]

    aside = desk.threads.receive("m:question", company.id_of("eli"), Said(again.question, is_aside=True))
    assert "seven days" in aside.text


def test_someone_without_payslips_is_told_so(desk):
    assert "no payslips of yours" in desk.say("tom", "show my last payslip").text
