"""The writer's own reason for the leave. The approver reads it, so none is better than a wrong one."""

from collections.abc import Collection, Iterator
from itertools import groupby

from graph.reading.cues import COURTESIES
from graph.reading.words import Message, word_set

MOST_REASON_CHARACTERS = 200
_MOST_WORDS_IN_AN_ASIDE = 8

_ASIDE_MARKS = frozenset(",-(:\n")
_CLAUSE_MARKS = _ASIDE_MARKS | frozenset(".!?;)")
_INTRODUCTIONS = word_set("for because cos coz as since due reason")
_LEADING = word_set("a an the of to is")
_TRAILING = COURTESIES | word_set("on from in the and for to starting at")
_ABOUT_THE_REQUEST = word_set("""leave off book booked booking approve approved approval request apply mark
    log put you if ok okay possible inclusive included actually instead sorry only day days back needful
    regards advance @someone fine manager know help asap well too usual discussed agreed""")
_NOT_A_REASON_ALONE = word_set("me myself it that this now i im ill be will am so all team lot much then")


def reason_in(message: Message, understood: Collection[int]) -> str | None:
    """`understood` holds the places of the words that name the days and the type."""
    first = min(understood, default=len(message.texts))
    for clause in _clauses(message, understood):
        places = _trimmed(message, _reason_part(message, clause, follows_the_days=clause.start > first))
        words = {message.at(place) for place in places}
        is_junk = words <= _NOT_A_REASON_ALONE or words & (_ABOUT_THE_REQUEST | COURTESIES)
        if not is_junk and any(map(str.isalpha, words)):
            reason = message.quote(places)
            return reason if len(reason) <= MOST_REASON_CHARACTERS else None
    return None


def _clauses(message: Message, understood: Collection[int]) -> Iterator[range]:
    def is_boundary(place: int) -> bool:
        return place in understood or (message.at(place) in _CLAUSE_MARKS and not _is_hyphen(message, place))

    for at_boundary, run in groupby(range(len(message.texts)), is_boundary):
        if not at_boundary:
            places = list(run)
            yield range(places[0], places[-1] + 1)


def _is_hyphen(message: Message, place: int) -> bool:
    is_between_words = message.at(place - 1).isalpha() and message.at(place + 1).isalpha()
    return (
        is_between_words
        and message.at(place) == "-"
        and " " not in message.quote(range(place - 1, place + 2))
    )


def _reason_part(message: Message, clause: range, follows_the_days: bool) -> range:
    if message.texts[max(clause.start - 2, 0) : clause.start] == ("reason", ":"):
        return clause
    is_aside = follows_the_days and message.at(clause.start - 1) in _ASIDE_MARKS
    for place in clause:
        word, opens = (
            message.at(place),
            all(message.at(n) in ("off", "leave") for n in range(clause.start, place)),
        )
        if word in _INTRODUCTIONS and (opens or not is_aside):
            return range(place + 1, clause.stop)
        if word == "to" and follows_the_days and opens:
            return range(place + 1, clause.stop)
    return clause if is_aside and len(clause) <= _MOST_WORDS_IN_AN_ASIDE else range(0)


def _trimmed(message: Message, places: range) -> range:
    while places and message.at(places[0]) in _LEADING:
        places = places[1:]
    while places and message.at(places[-1]) in _TRAILING:
        places = places[:-1]
    return places
