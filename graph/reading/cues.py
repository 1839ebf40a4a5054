"""Set phrases that settle something about a message, whatever a classifier or a model makes of it."""

from collections.abc import Collection
from itertools import pairwise, takewhile
from typing import Literal

from graph.reading.words import Message, joined, phrases, word_set

_THANKS = word_set("thanks thank thx ty ta cheers")
COURTESIES = _THANKS | word_set("please pls plz kindly hi hey hello")
NODS = COURTESIES | word_set("ok okay oh so right great cool")

_YES = phrases("""yes, yep, yeah, yup, y, confirm, confirmed, i confirm, confirm it, go ahead, do it,
    book it, submit, submit it, send it, go for it, that's right, that's correct, correct, proceed""")
_NO = phrases("""no, nope, never mind, nevermind, nvm, discard, discard it, discard that, cancel,
    cancel that, cancel it, cancel this, forget it, forget that, forget about it, scratch that, scrap that,
    scrap it, drop it, stop, don't, don't book it, do not book it, don't bother, i changed my mind""")
_AROUND_AN_ANSWER = COURTESIES | word_set("ok okay oh actually just you and sure sorry then")

_CORRECTING = word_set("""actually instead make then rather sorry meant mean no oops wait change about ok okay
    scratch whoops""")
_PADDING = word_set("""leave day days time off on the of in for from to and as a it its is that i just only
    use be should lets say how what yes inclusive both not than you but""")
AROUND_DAYS = COURTESIES | _CORRECTING | _PADDING

_ORDERING = word_set("book put me down mark im taking requesting approve")

_SUPPOSING = phrases("""what if, what happens, if i were, if i took, suppose, supposing, hypothetically,
    how do i, how can i, how would i, how to, how does, not yet, thinking about, thinking of, no longer,
    not taking, no need, not asking, not requesting, just wondering how, never book, am i allowed,
    can i still, am i booked, am i off, am i down, am i on, have i booked, when can i, can i afford,
    won't be using, won't be taking, won't be needing, won't need""")
UNDOING = phrases("""cancel, delete, remove, withdraw, withdrawn, revoke, scratch, scrap, undo, unbook,
    retract, rescind, annul, scrub, void, nix, axe, bin the, bin my, erase, disregard, ignore, get rid of,
    call off, storno, stornieren, pull my, take back, taking back, not required""")
_CHASING = joined("any", "word, news, update, updates, movement, progress, answer, decision, reply")
_OFF_THE_RECORD = joined("off, out of", "my, the", "calendar, request, booking, schedule, system")
_OFF_THE_LEAVE = joined("off my, out of my", "pto, leave, vacation, holiday, annual leave, time off")
_WORKING_AFTER_ALL = joined("working, work, be in, coming in", "it, that day, those days, then, after all")
_WHAT_IF = joined(
    "what if, suppose, supposing, say, let's say, what about if, how about if",
    "i",
    "take, took, book, booked, use, used, were to take, was off, were off, am off",
)
_WEIGHING = phrases("""if, suppose, supposing, say, enough, afford, cover, cost, would, stretch, taking,
    after a, i book, need to take, want to take""")
_WHY = phrases("why, how come, explain, statement, breakdown, break down, ledger, calculated, worked out")
_OUTRIGHT = phrases("""book, please, pls, kindly, log, record, put me, mark me, apply, request, requesting,
    i need, can i, could i, i'd like, i would like, taking, today""")
_ASKING = word_set("what whats who whos when where why which how is are was were does did has do if")
_BEFORE_A_QUESTION_WORD = word_set("until till by from since for in on to")
_ASKING_NICELY = phrases("""is it ok, is it okay, is it alright, is it fine, is it possible, do you mind,
    if possible, if it's ok, if that's ok, how about, what about, do me a, do you think, when you get,
    when you have, when you can""")
_WANTING = phrases("""please, can you, could you, can i, i need, i want, i'd like, i would like, what do i,
    i would love, i will need""")
_ORDERS = word_set("tell show give find get make set send text message call remind add put any")
_SUBJECTS = word_set("i my it that this there the our he she they anyone anybody @someone")
_ALTERING = word_set("change move shift extend shorten postpone prepone reschedule amend modify convert swap")
_REMAKING = word_set("only just half full hour hours")
_OTHER_PEOPLE = word_set("he she they hes shes theyre @someone")
_DONT = phrases("don't, do not")
_HARMLESS_AFTER_DONT = phrases(
    "feel, think, mind, worry, expect, know when, know how long, know yet, know for"
)

_AT_WORK = phrases("""i'm back, i am back, back from, returned from, was never, never been sick, never took,
    wasn't sick, wasn't ill, wasn't off, was not sick, was not ill, was not off, i'm not sick, am not sick,
    not sick anymore, feel fine, working from, work from, wfh, working remotely, feeling fine,
    i've recovered, have recovered, back at work today, back to work today, back in the office today""")
_AWAY = word_set("off out away leave vacation sick ill unwell")
_STILL_A_REQUEST = phrases("""book, log, record, mark, put, add, apply, need, want, like, take, taking,
    was sick, was ill, was off, was out, i'm back on, i am back on, off until, don't feel, not feeling""")


def answer_in(message: Message) -> Literal["yes", "no"] | None:
    words = tuple(word for word in message.texts if word[-1].isalnum() and word not in _AROUND_AN_ANSWER)
    if not words or "?" in message.texts:
        return None
    if is_made_of(words, _YES):
        return "yes"
    return "no" if is_made_of(words, _NO) else None


def gives_thanks(message: Message) -> bool:
    return not _THANKS.isdisjoint(message.texts)


def is_bare(message: Message, understood: Collection[int]) -> bool:
    """Whether the message is nothing but the words at `understood`, which name days or a type."""
    others = {word for n, word in enumerate(message.texts) if n not in understood and word[-1].isalnum()}
    is_negated = opening(message) == "not" or message.texts[:2] in (("no", "leave"), ("no", "time"))
    return bool(understood) and others <= AROUND_DAYS and not is_negated and opening(message) != "see"


def is_a_bare_order(message: Message, understood: Collection[int]) -> bool:
    """As in "put me down for Friday"."""
    verbs = {place for place, word in enumerate(message.texts) if word in _ORDERING}
    return is_bare(message, {*understood, *verbs})


def only_supposes(message: Message, understood: Collection[int]) -> bool:
    """ "What if I take next week off?" asks nothing in particular, so it asks what would be left."""
    supposing = {place for places in message.find_all(_WHAT_IF) for place in places}
    return bool(supposing) and is_bare(message, {*understood, *supposing})


def supposes(message: Message) -> bool:
    return message.has_any(_SUPPOSING)


def is_a_question(message: Message) -> bool:
    return (
        opening(message) in _ASKING
        and not _only_looks_like_one(message)
        and not message.has_any(_ASKING_NICELY)
    )


def wants_something(message: Message) -> bool:
    """Whether it asks or orders, and doesn't just tell."""
    is_asking = "?" in message.texts or is_a_question(message) or ends_in_a_question(message)
    is_a_wish = any(message.at(wish.stop) not in ("help", "support") for wish in message.find_all(_WANTING))
    return is_asking or is_a_wish or opening(message) in _ORDERS


def asks_for_a_fact(message: Message) -> bool:
    return is_a_question(message) and opening(message).startswith(("wh", "how"))


def ends_in_a_question(message: Message) -> bool:
    """As in "I start on Monday, when do I get a laptop", which has no question mark."""
    return any(mark in ",.-" and word in _ASKING | {"can"} for mark, word in pairwise(message.texts))


def is_correcting(message: Message) -> bool:
    return not _CORRECTING.isdisjoint(message.texts)


def forbids_booking(message: Message) -> bool:
    """Whether the writer is supposing, declining, asking, back at work, or means another or booked leave."""
    is_about_another = opening(message) in _OTHER_PEOPLE and not {"i", "im", "me", "my"} & set(message.texts)
    is_unwanted = supposes(message) or _declines(message) or _is_at_work(message)
    is_chasing = opening(message) == "any" and message.has_any(_CHASING) and "book" not in message.texts
    is_about_booked_leave = is_chasing or _alters(message) or takes_back(message)
    return is_a_question(message) or is_about_another or is_unwanted or is_about_booked_leave


def takes_back(message: Message) -> bool:
    """Alone, "take Friday off my holiday" may only say which balance is to pay for it."""
    is_worked = message.has_any(_OFF_THE_LEAVE) and message.has_any(_WORKING_AFTER_ALL)
    return "take" in message.texts and (is_worked or message.has_any(_OFF_THE_RECORD))


def asks_outright(message: Message) -> bool:
    """Unlike "I was ill on Monday", which may be only the background to a question."""
    return message.has_any(_OUTRIGHT)


def weighs_up(message: Message) -> bool:
    return message.has_any(_WEIGHING)


def asks_why(message: Message) -> bool:
    return message.has_any(_WHY)


def has_stem(message: Message, stems: Collection[str]) -> bool:
    beginnings = tuple(stems)
    return any(word.startswith(beginnings) for word in message.texts)


def length_at(message: Message, place: int, known: Collection[tuple[str, ...]]) -> int:
    """Of the longest of the phrases that starts there, or 0."""
    return max((len(some) for some in known if message.texts[place : place + len(some)] == some), default=0)


def is_made_of(words: tuple[str, ...], known: frozenset[tuple[str, ...]]) -> bool:
    reached = {0}
    for start in range(len(words)):
        if start in reached:
            reached |= {start + len(some) for some in known if words[start : start + len(some)] == some}
    return len(words) in reached


def opening(message: Message) -> str:
    """The first word that counts: in "hi, until when can I..." it is "when"."""
    words = (word for word in message.texts if word[-1].isalnum() and word not in COURTESIES)
    first, second = next(words, ""), next(words, "")
    return second if first in _BEFORE_A_QUESTION_WORD and second in ("when", "what", "how") else first


def _only_looks_like_one(message: Message) -> bool:
    """ "Was sick on Monday" has lost its "I", and "we're" its apostrophe: neither is a question."""
    if opening(message) == "was":
        return message.at(message.texts.index("was") + 1) not in _SUBJECTS
    return opening(message) == "were" and "we're" in message.text.lower()


def _alters(message: Message) -> bool:
    """ "Change it to Friday" may correct a request that is still being made."""
    is_remaking = opening(message) == "make" and not _REMAKING.isdisjoint(message.texts)
    return (opening(message) in _ALTERING or is_remaking) and {"it", "that"}.isdisjoint(message.texts)


def _is_at_work(message: Message) -> bool:
    """Only when the message leads with it: in "off Friday, I'm back Monday" it is an afterthought."""
    first_clause = takewhile(lambda word: word not in _AWAY, message.texts)
    reach = len(list(first_clause))
    leads = any(places.start < reach for places in message.find_all(_AT_WORK))
    return leads and not message.has_any(_STILL_A_REQUEST)


def _is_a_slip(message: Message, undoing: range) -> bool:
    """As in "the 9th, scratch that, the 16th"."""
    is_between = undoing.start > 1 and any(map(str.isalnum, "".join(message.texts[undoing.stop + 2 :])))
    return is_between and message.at(undoing.stop) == "that" and message.at(undoing.stop + 1) in ",-.:"


def _declines(message: Message) -> bool:
    if any(not _is_a_slip(message, places) for places in message.find_all(UNDOING)):
        return True
    return not all(_declines_nothing(message, dont) for dont in message.find_all(_DONT))


def _declines_nothing(message: Message, dont: range) -> bool:
    """As in "I don't feel well" and "we don't land until Sunday"."""
    is_a_fact = message.at(dont.start - 1) in ("we", "they") and message.at(dont.stop) not in ("need", "want")
    return is_a_fact or length_at(message, dont.stop, _HARMLESS_AFTER_DONT) > 0
