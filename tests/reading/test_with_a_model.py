import socket
from datetime import date
from functools import cache

import pytest
from langchain_openai import ChatOpenAI

from graph.reading.reader import Reader
from graph.reading.reading import Reading

TRIP = "Earned leave on 16 Nov, family trip"
READ_LOCALLY = Reading("book", "vacation", {date(2026, 11, 16): "full"}, reason="family trip")


class CachedVectors:
    """Each test has a model of its own and so a reader of its own; they share the examples' vectors."""

    def __init__(self, embedder):
        self.vector = cache(embedder.vector)


@pytest.fixture(scope="module")
def vectors(embedder):
    return CachedVectors(embedder)


@pytest.fixture
def read_with(vectors, model, writer):
    def read(text, reply):
        model.will_say(reply)
        return Reader(vectors, model.chat()).read(text, writer)

    return read


def said(intent="book", leave_type=None, reason=None, date_phrase=None):
    return {"intent": intent, "leave_type": leave_type, "reason": reason, "date_phrase": date_phrase}


def test_the_model_points_and_code_works_out_the_days(read_with, model):
    text = "My Viva is on the 20th, so I'd better stay home on the 18th and 19th"
    reading = read_with(text, said("book", "study", "my viva", "the 18th and 19th"))
    days = {date(2026, 11, 18): "full", date(2026, 11, 19): "full"}
    assert reading == Reading("book", "study", days, reason="My Viva")
    schema = model.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["leave_type"]["enum"] == ["vacation", "sick", "personal", "study", None]


def test_what_the_model_made_up_is_dropped(read_with):
    reading = read_with("I need 16 Nov off", said("book", "sabbatical", "a wedding", "17 Nov"))
    assert reading == Reading("book", None, {date(2026, 11, 16): "full"})


def test_the_model_cannot_overrule_a_type_that_was_named(read_with):
    assert read_with(TRIP, said("book", "sick")) == READ_LOCALLY


def test_the_model_cannot_cut_a_range_short(read_with):
    assert len(read_with("I need 16 to 18 Nov off", said(date_phrase="18 Nov")).days) == 3


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("I need Monday 10 Nov off", "10 Nov"), ("I need next week off except Friday", "next week")],
)
def test_the_model_cannot_clear_a_doubt_by_quoting_less(read_with, text, phrase):
    reading = read_with(text, said(date_phrase=phrase))
    assert reading.doubt
    assert not reading.days


def test_the_model_cannot_book_a_what_if(read_with):
    assert read_with("what if I take Friday off", said(date_phrase="Friday")).intent != "book"


def test_the_model_cannot_lose_a_follow_up(read_with):
    assert read_with("ok the 17th then", said("smalltalk")).follow_up


@pytest.mark.parametrize("reply", [500, 429, "", "I can't help with family trip", [], said("family trip")])
def test_the_local_reading_stands_when_the_model_fails(read_with, reply, caplog):
    assert read_with(TRIP, reply) == READ_LOCALLY
    assert "could not read" in caplog.text
    assert "family" not in caplog.text


def test_the_local_reading_stands_when_the_model_is_silent(vectors, writer):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        chat = ChatOpenAI(model="silent", base_url=url, api_key="none", max_retries=0, timeout=0.05)
        assert Reader(vectors, chat).read(TRIP, writer) == READ_LOCALLY
