import json
import socket
from functools import partial

import pytest
from langchain_openai import ChatOpenAI

from graph.helpdesk.agent import Helpdesk
from graph.helpdesk.answer import Quote
from tests.handbook.shelf import ANYONE

QUESTION = "do unused days roll over?"
SENTENCE = "Up to five unused days roll over into the next year, unless you’re on probation."


def draft(answer="Yes, up to 5 days.", quote=SENTENCE, passage=1, more=()):
    return {"covered": True, "answer": answer, "citations": [{"passage": passage, "quote": quote}, *more]}


@pytest.fixture
def ask(handbook, model):
    return partial(Helpdesk(handbook, model.chat()).ask, asker=ANYONE)


def test_a_supported_wording_is_shown_with_its_quote(ask, model):
    model.will_say(draft(quote=SENTENCE.replace("’", "'")))
    answer = ask(QUESTION)
    assert answer.wording == "Yes, up to 5 days."
    assert answer.quotes == [Quote(SENTENCE, "Paid time off › Rollover (benefits/paid-time-off.html)")]
    assert answer.text.startswith(f"Yes, up to 5 days.\n\n“{SENTENCE}”")


def test_the_model_is_sent_the_question_and_four_passages(ask, model):
    passages = ask(QUESTION).passages
    (request,) = model.requests
    sent = json.loads(request["messages"][-1]["content"])
    assert sent["question"] == QUESTION
    assert [passage["text"] for passage in sent["passages"]] == [passage.text for passage in passages]


def test_a_quote_that_was_cut_short_is_shown_whole(ask, model):
    model.will_say(draft(quote="five unused days roll over"))
    assert [quote.text for quote in ask(QUESTION).quotes] == [SENTENCE]


def test_a_quoted_list_item_gets_its_lead_in_back(ask, model):
    model.will_say(draft("No.", "gym memberships"))
    assert ask("gym memberships?").quotes[0].text == "We do not reimburse:\n• gym memberships"


@pytest.mark.parametrize(("amount", "is_kept"), [("$1500", True), ("$500", False), ("$1.500", False)])
def test_amounts_are_compared_whole(ask, model, amount, is_kept):
    model.will_say(draft(f"It is {amount}.", "The budget for courses and conferences"))
    assert bool(ask("what's the conference budget").wording) == is_kept


def test_units_and_dates_that_the_quote_has_are_kept(ask, model):
    model.will_say(draft("You may keep 5 days a year, i.e. until March 31.", "probation. They lapse"))
    assert ask(QUESTION).wording


FAILURES = {
    "wrong number": draft("Yes, up to 10 days."),
    "wrong number in words": draft("Yes, up to fifteen days."),
    "number from another passage": draft("Yes, up to 24 days."),
    "number from an unquoted sentence": draft("Yes, up to 31 days."),
    "invented link": draft("Yes. Claim them at https://claims.example/days."),
    "invented bare link": draft("Yes. Claim them at claims.example/days."),
    "invented channel": draft("Yes. Tell #payroll."),
    "invented mention": draft("Yes. Tell @maria."),
    "wrong unit": draft("Yes, up to five weeks."),
    "invented currency": draft("Yes, or you get €5."),
    "invented month": draft("Yes, until December."),
    "invented ordinal": draft("Yes, from your third year."),
    "wrong month": draft("They lapse on 31 May.", "They lapse on 31 March."),
    "invented quote": draft("Yes.", "All unused days roll over."),
    "one invented quote of two": draft(more=[{"passage": 1, "quote": "They never lapse."}]),
    "wrong passage": draft(passage=2),
    "passage zero": draft(passage=0),
    "no such passage": draft(passage=9),
    "empty quote": draft("Yes.", ""),
    "no quote": {"covered": True, "answer": "Yes.", "citations": []},
    "no wording": draft(" "),
    "too long": draft("Yes. " * 300),
    "not JSON": "Sure! They do.",
    "other JSON": {"reply": "Yes"},
    "server error": 500,
}


@pytest.mark.parametrize("reply", FAILURES.values(), ids=FAILURES)
def test_any_failure_falls_back_to_quotations(ask, model, handbook, reply):
    model.will_say(reply)
    answer = ask(QUESTION)
    assert len(model.requests) == 1
    assert answer.answered
    assert answer == Helpdesk(handbook, None).ask(QUESTION, ANYONE)


def test_a_silent_model_falls_back_to_quotations(handbook):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        chat = ChatOpenAI(model="silent", base_url=url, api_key="none", max_retries=0, timeout=0.05)
        answer = Helpdesk(handbook, chat).ask(QUESTION, ANYONE)
    assert answer.wording is None
    assert SENTENCE in answer.text


def test_the_model_may_find_that_the_passages_do_not_answer(ask, model):
    model.will_say({"covered": False, "answer": "Probably, yes.", "citations": []})
    assert ask("can I sell unused days?").text == "The handbook doesn't cover that."
    assert len(model.requests) == 1


def test_the_model_is_not_asked_when_nothing_is_near(ask, model):
    assert not ask("do we get stock options?").answered
    assert not model.requests
