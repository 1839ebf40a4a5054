"""From the classifier's scores to one intent, and to its rivals when it is a close call."""

from graph.reading import cues
from graph.reading.features import speaks_of_leave
from graph.reading.intents import INTENTS, Scores
from graph.reading.parsed import Parsed
from graph.reading.reading import Intent
from graph.reading.words import Message

WRITES: tuple[Intent, ...] = ("book", "cancel", "change")

_LEAST_SCORE = 0.3
_LEAST_SCORE_TO_WRITE = {  # by whether the message speaks of leave, and of days
    (False, False): 0.6,
    (False, True): 0.45,
    (True, False): 0.36,
    (True, True): _LEAST_SCORE,
}

# By leave-one-out cross-validation: 3% of the examples are this close, and most of those are guessed wrong.
_CLOSE = 0.1
_LEAST_SCORE_OF_A_RIVAL = 0.2
_MOST_RIVALS = 3

# A statement about leave on given days is seldom one of these.
_ASKED: tuple[Intent, ...] = ("question", "holidays", "who_is_out")
_HANDICAP = 0.2


def likeliest(parsed: Parsed, scores: Scores, may_book: bool) -> Intent:
    """Whatever is not clearly something else is a question for the handbook."""
    best = _ranked(parsed, scores, may_book)[0]
    signs = speaks_of_leave(parsed), any(mention.rule != "unread" for mention in parsed.mentions)
    least = _LEAST_SCORE_TO_WRITE[signs] if best in WRITES else _LEAST_SCORE
    return best if scores[best] >= least else "question"


def rivals(parsed: Parsed, scores: Scores, may_book: bool) -> tuple[Intent, ...]:
    """Empty unless the message is about leave, and a wrong guess would lose or start a request."""
    ranked = _ranked(parsed, scores, may_book)[:_MOST_RIVALS]
    least = max(scores[ranked[0]] - _CLOSE, _LEAST_SCORE_OF_A_RIVAL)
    close = tuple(intent for intent in ranked if scores[intent] >= least and intent != "smalltalk")
    is_torn = len(close) > 1 and not set(close).isdisjoint(WRITES)
    is_a_plain_question = "question" in close and _is_asking(parsed.message)
    return close if is_torn and speaks_of_leave(parsed) and not is_a_plain_question else ()


def _is_asking(message: Message) -> bool:
    return "?" in message.texts or cues.opening(message) in ("can", "is", "am") or cues.is_a_question(message)


def _ranked(parsed: Parsed, scores: Scores, may_book: bool) -> list[Intent]:
    """Without "human", which triage has already ruled out."""
    barred = WRITES if cues.asks_for_a_fact(parsed.message) else () if may_book else ("book",)
    possible = (intent for intent in INTENTS if intent not in ("human", *barred))
    is_a_statement = not (_is_asking(parsed.message) or cues.ends_in_a_question(parsed.message))
    idle = _ASKED if is_a_statement and parsed.mentions and speaks_of_leave(parsed) else ()
    return sorted(possible, key=lambda intent: _HANDICAP * (intent in idle) - scores[intent])
