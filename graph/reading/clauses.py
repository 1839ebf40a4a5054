"""Where one message says two things."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from graph.reading.cues import NODS, ends_in_a_question, is_a_question, length_at
from graph.reading.words import Message, joined, phrases, word_set

_FULL_STOPS = word_set(". ! ? ;") | {"\n"}
_PAUSES = _FULL_STOPS | word_set(", -")
_CONJUNCTIONS = word_set("and but because cos as since also plus btw ps")
_FEWEST_WORDS_IN_A_CLAUSE = 3

_ASIDES = phrases("""and, also, plus, btw, by the way, ps, p.s., oh, separately, unrelated, one more thing,
    quick question, another question, question""")
_OPENS_A_QUESTION = phrases("""what, what's, when, where, which, who, why, how, do i, do we, does, is there,
    are there, is the, are we, am i, can i, can we, will i, should i""")
_POINTS_AT_THE_REQUEST = word_set("it that this them those then ok okay possible fine alright")
_BOOKING = word_set("book apply request submit")
_ORDERS = phrases("book, put me down, put me in, mark me, apply, log, grant, sanction") | joined(
    "can you, could you, can you also, could you also, can you please, could you please", "book, put me down"
)
_ANNOUNCING = phrases("taking, i'm taking, requesting, approve leave")
_LEAVE = word_set("leave off vacation holiday pto days")
_ELLIPSES = phrases("and, what about, how about, what of, same for, and what about, and how about, even for")
_MAKES_A_SENTENCE = word_set("""i im we you is are do does can will how what when where who why thanks thank
    need book cancel move change take off please""")
_MOST_WORDS_IN_AN_ELLIPSIS = 5


@dataclass(frozen=True)
class Split:
    questions: Message
    rest: Message
    is_apart: bool  # a word such as "also" says that they are separate matters


def clauses_of(message: Message) -> list[Message]:
    """Empty if there is only one."""
    breaks = [n for n, word in enumerate(message.texts) if word in _PAUSES | _CONJUNCTIONS]
    stretches = (range(start + 1, stop) for start, stop in pairwise([-1, *breaks, len(message.texts)]))
    long_enough = (places for places in stretches if len(places) >= _FEWEST_WORDS_IN_A_CLAUSE)
    return [Message(message.quote(places)) for places in long_enough if len(places) < len(message.texts) - 1]


def first_clause(message: Message, unbroken: Collection[int]) -> Message:
    """`unbroken` is the places of days, whose own commas and dashes end nothing."""
    breaks = (
        n for n, word in enumerate(message.texts) if word in _PAUSES | _CONJUNCTIONS and n not in unbroken
    )
    return message.without(range(next(breaks, len(message.texts)), len(message.texts)))


def questions_in(message: Message) -> Split | None:
    """None unless it has questions that could stand alone, and says something else too."""
    asked: list[str] = []
    places: set[int] = set()
    is_apart = False
    for sentence in _sentences(message):
        question = range(_after_asides(message, sentence.start), sentence.stop)
        is_an_aside = question.start > sentence.start or length_at(message, sentence.stop, _ASIDES) > 0
        if question and _stands_alone(Message(message.quote(question)), is_an_aside):
            asked.append(message.quote(question))
            places.update(sentence)
            is_apart |= is_an_aside
    rest = message.without(places)
    opening = _after_asides(rest, 0)
    if not asked or opening >= len(rest.texts):
        return None
    return Split(Message(" ".join(asked)), rest.without(range(opening)), is_apart)


def order_in(message: Message) -> Message | None:
    """From the words that order a booking to the end, as in "any news? Also book Friday off"."""
    is_asking = "?" in message.texts or is_a_question(message) or ends_in_a_question(message)
    for order in message.find_all(_ORDERS if is_asking else _ORDERS | _ANNOUNCING):
        lead = takewhile(lambda word: word not in _PAUSES, reversed(message.texts[: order.start]))
        if (NODS | _CONJUNCTIONS).issuperset(lead):
            return message.without(range(order.start))
    return None


def is_elliptical(message: Message) -> bool:
    """As in "and for contractors?"."""
    start = next((n for n, word in enumerate(message.texts) if word.isalnum() and word not in NODS), 0)
    stop = start + length_at(message, start, _ELLIPSES)
    rest = [word for word in message.texts[stop:] if word.isalnum()]
    is_supposing = rest[:1] == ["if"]
    is_a_fragment = _MAKES_A_SENTENCE.isdisjoint(rest) and len(rest) <= _MOST_WORDS_IN_AN_ELLIPSIS
    return stop > start and bool(rest) and (is_a_fragment or is_supposing)


def _sentences(message: Message) -> Iterator[range]:
    starts = [place for place in range(1, len(message.texts)) if _starts_a_sentence(message, place)]
    starts = [start for before, start in pairwise([0, *starts]) if _after_asides(message, before) < start]
    return (range(start, stop) for start, stop in pairwise([0, *starts, len(message.texts)]))


def _starts_a_sentence(message: Message, place: int) -> bool:
    if message.at(place - 1) in _FULL_STOPS:
        return message.at(place)[-1].isalnum()
    is_set_off = message.at(place - 1) in _PAUSES or length_at(message, place, _ASIDES) > 0
    return is_set_off and length_at(message, _after_asides(message, place), _OPENS_A_QUESTION) > 0


def _after_asides(message: Message, place: int) -> int:
    for _ in range(_MOST_WORDS_IN_AN_ELLIPSIS):
        place += length_at(message, place, _ASIDES) or message.at(place) in _PAUSES | {":"}
    return place


def _stands_alone(asked: Message, is_apart: bool) -> bool:
    words = [word for word in asked.texts if word.isalnum()]
    is_a_question = "?" in asked.texts or length_at(asked, 0, _OPENS_A_QUESTION) > 0
    leans = not _POINTS_AT_THE_REQUEST.isdisjoint(words[:3] + words[-1:]) and " IT" not in asked.text
    asks_how_to_book = not _BOOKING.isdisjoint(words[-1:] if _LEAVE.isdisjoint(words) else words)
    may_be_supposing = not is_apart and (asks_how_to_book or "if" in words)
    return is_a_question and len(words) >= _FEWEST_WORDS_IN_A_CLAUSE and not leans and not may_be_supposing
