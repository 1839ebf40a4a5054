import pytest
from sqlalchemy import func, select

from hrms.receipts import every_receipt
from hrms.tables import tickets
from tests.support.company import POLICY

PLEA = "My manager keeps making sexual comments about me and I don't know what to do"


@pytest.fixture(autouse=True)
def manager_in_hr(company):
    company.hire(
        "mira@example.com,Mira Shah,cleo@example.com,pune,2020-02-03,Mon-Fri,hr",
        "tom@example.com,Tom Ashby,mira@example.com,leeds,2021-10-04,Mon-Thu,hr",
    )


def stored(company):
    with company.record.open() as sitting:
        return sitting.db.scalar(select(func.count()).select_from(tickets))


def write(office, values):
    office["eli"].click(office.ask("eli", PLEA), "Write to HR")
    office["eli"].wait_for_modal()
    return office["eli"].submit(values)


def test_nothing_is_sent_until_the_employee_says_so(office, company, settled):
    company.apply(POLICY + "urgent_help: the care line, 0800 000 000\n")
    offer = office.ask("eli", PLEA)
    settled()
    assert "the care line, 0800 000 000" in offer.text
    assert "to Hana Roy or Tom Ashby. It won't go to your manager" in offer.text
    assert (stored(company), office.heard("hana"), office.heard("mira")) == (0, [], [])


def test_a_ticket_reaches_hr_but_never_the_manager(office, company, settled):
    assert write(office, {}) == {}
    office["eli"].wait_for("Sent to Hana Roy and Tom Ashby")
    settled()
    assert [len(office.heard(name)) for name in ("hana", "tom", "mira", "cleo")] == [1, 1, 0, 0]
    message = office["hana"].messages[0]
    assert PLEA in message.text
    assert "Eli" not in message.notification
    with company.record.open() as sitting:
        receipt = every_receipt(sitting)[-1]
    assert (receipt.kind, receipt.person_id, receipt.actor_id) == ("confided", None, None)


def test_the_employee_chooses_the_words_and_the_reader(office, settled):
    assert write(office, {"Message": "Can we talk?", "Who may read it": "Tom Ashby"}) == {}
    assert "sexual" not in office["tom"].wait_for("Can we talk").text
    settled()
    assert office.heard("hana") == []


def test_someone_who_becomes_the_manager_meanwhile_is_left_out(office, company, settled):
    office["eli"].click(office.ask("eli", PLEA), "Write to HR")
    office["eli"].wait_for_modal()
    company.hire("eli@example.com,Eli Menon,hana@example.com,pune,2022-08-01,Mon-Fri,")
    office["eli"].submit({})
    office["eli"].wait_for("Sent to Tom Ashby")
    settled()
    assert office.heard("hana") + office.heard("mira") == []


def test_the_employee_is_told_if_it_cannot_be_delivered(office, company):
    company.hire("ivy@example.com,Ivy Lal,cleo@example.com,pune,2020-02-03,Mon-Fri,hr")
    write(office, {"Who may read it": "Ivy Lal"})
    office["eli"].wait_for("T-1 is saved, but I can't find Ivy Lal in Slack")


def test_only_those_who_were_reached_are_said_to_have_it(office, company):
    company.hire("ivy@example.com,Ivy Lal,cleo@example.com,pune,2020-02-03,Mon-Fri,hr")
    write(office, {})
    office["eli"].wait_for(r"Sent to Hana Roy and Tom Ashby\.")
