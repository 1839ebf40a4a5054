"""Set phrases that settle something about a message, whatever a classifier or a model makes of it."""

from collections.abc import Collection
from itertools import pairwise
from typing import Literal

from graph.reading.placing import Outlook
from graph.reading.words import Message, phrases, word_set

COURTESIES = word_set("please pls plz kindly thanks thank thx ty ta cheers hi hey hello")

_THANKS = word_set("thanks thank thx ty ta cheers")
_YES = phrases("""yes, yep, yeah, yup, y, confirm, confirmed, i confirm, confirm it, go ahead, do it,
    book it, submit, submit it, send it, go for it, that's right, that's correct, correct, proceed""")
_NO = phrases("""no, nope, never mind, nevermind, nvm, discard, discard it, discard that, cancel,
    cancel that, cancel it, cancel this, forget it, forget that, forget about it, scratch that, scrap that,
    scrap it, drop it, stop, don't, don't book it, do not book it, don't bother, i changed my mind""")
_AROUND_AN_ANSWER = COURTESIES | word_set("ok okay oh actually just you and sure sorry then")

_CORRECTING = word_set("actually instead make then rather sorry meant mean no oops wait change about ok okay")
_AROUND_DAYS = COURTESIES | word_set("""leave day days time off on the of in for from to and as a it its is
    that i just only use be should lets say how what yes inclusive both not than you""")

_SUPPOSING = phrases("""what if, what happens, if i were, if i took, suppose, supposing, hypothetically,
    how do i, how can i, how would i, how to, how does, not yet, thinking about, thinking of, no longer,
    not taking, no need, never book, am i allowed, can i still, when can i""")
_UNDOING = word_set("cancel delete remove withdraw revoke scratch scrap undo unbook")
_ASKING = word_set("what whats who whos when where why which how is are was were does did has do if")
_ASKING_NICELY = phrases("""is it ok, is it okay, is it alright, is it fine, is it possible, do you mind,
    if possible, if it's ok, if that's ok, how about, what about, do me a""")
_OTHER_PEOPLE = word_set("he she they hes shes theyre @someone")
_HARMLESS_AFTER_DONT = word_set("feel think mind worry expect")

_PAST = phrases("""was off, was out, was away, was absent, was on, was sick, was ill, was unwell, was down,
    was not, wasn't, was suffering, was home, took, i missed, been off, been sick, been ill, backdate,
    retroactively, regularise, regularize, couldn't come, called in""")
_MAYBE_PAST = phrases("forgot to, never logged")
_PLANNED = phrases("""will be off, will be out, will be on, i'll be off, i'll be out, i'll be on, will need,
    i'll need, appointment, surgery, operation, procedure, scheduled, planned""")


def answer_in(message: Message) -> Literal["yes", "no"] | None:
    words = tuple(word for word in message.texts if word.isalnum() and word not in _AROUND_AN_ANSWER)
    if not words or "?" in message.texts:
        return None
    if _is_made_of(words, _YES):
        return "yes"
    return "no" if _is_made_of(words, _NO) else None


def gives_thanks(message: Message) -> bool:
    return not _THANKS.isdisjoint(message.texts)


def is_bare(message: Message, understood: Collection[int]) -> bool:
    """Whether the message is nothing but the words at `understood`, which name days or a type."""
    others = {word for n, word in enumerate(message.texts) if n not in understood and word[-1].isalnum()}
    is_a_question = _opening(message) in _ASKING and not message.has_any(_ASKING_NICELY)
    is_negated = _opening(message) == "not" or message.texts[:2] in (("no", "leave"), ("no", "time"))
    return bool(understood) and others <= _AROUND_DAYS | _CORRECTING and not is_a_question and not is_negated


def is_correcting(message: Message) -> bool:
    return not _CORRECTING.isdisjoint(message.texts)


def forbids_booking(message: Message) -> bool:
    """Whether the writer is supposing, declining, asking how, or talking about somebody else."""
    opening = _opening(message)
    is_asking = opening in _ASKING and not message.has_any(_ASKING_NICELY) and not _is_clipped(message)
    is_about_another = opening in _OTHER_PEOPLE and not {"i", "im", "me", "my"} & set(message.texts)
    return is_asking or is_about_another or message.has_any(_SUPPOSING) or _declines(message)


def outlook_of(message: Message, is_sick: bool) -> Outlook:
    if message.has_any(_PAST) or (is_sick and "had" in message.texts):
        return "past"
    if message.has_any(_MAYBE_PAST) or (is_sick and not message.has_any(_PLANNED)):
        return "behind"
    return "ahead"


def _is_made_of(words: tuple[str, ...], known: frozenset[tuple[str, ...]]) -> bool:
    reached = {0}
    for start in range(len(words)):
        if start in reached:
            reached |= {start + len(some) for some in known if words[start : start + len(some)] == some}
    return len(words) in reached


def _opening(message: Message) -> str:
    return next((word for word in message.texts if word[-1].isalnum() and word not in COURTESIES), "")


def _is_clipped(message: Message) -> bool:
    """ "Was sick on Monday" has lost its "I" and is no question."""
    return _opening(message) == "was" and message.has_any(_PAST)


def _declines(message: Message) -> bool:
    if not _UNDOING.isdisjoint(message.texts):
        return True
    words = " ".join(message.texts).replace("do not", "dont").split()
    return any(word == "dont" and after not in _HARMLESS_AFTER_DONT for word, after in pairwise([*words, ""]))
