"""Whether the leave in a message is somebody else's."""

import re
from collections.abc import Collection, Container

from graph.reading.cues import COURTESIES, length_at
from graph.reading.vocabulary import FILLERS, KINDS_OF_LEAVE, PHRASES
from graph.reading.words import Message, phrases, word_set

_ONES_OWN = word_set("i im i'll ive id me myself need taking")
_COLLEAGUES = word_set("colleague coworker teammate report intern manager boss assistant")
_PRONOUNS = word_set("him her them @someone")
_NOT_COLLEAGUES = word_set("""my our it that this there everyone son daughter kid child baby toddler wife
    husband partner mom mum mother dad father nanny babysitter dog cat school daycare power internet car""")
_ADVERBS = word_set(
    "never just so sorry probably unfortunately sadly really actually likely maybe and but now"
)
_AFTER_A_SUBJECT = word_set("is was has will called")
_AUXILIARIES = _AFTER_A_SUBJECT | word_set("been be still also feeling going to in")
_NOT_SUBJECTS = _NOT_COLLEAGUES | _ADVERBS | _AUXILIARIES | {f"{word}s" for word in _NOT_COLLEAGUES}
_AWAY = phrases("""sick, ill, unwell, off, out, away, absent, ooo, on leave, on vacation, on holiday, on pto,
    on sick, taking, not well, not in, not coming""")
_ASKS_FOR_LEAVE = phrases("needs, wants, would like, took, take, have, get, won't be in, can't come")
_LEAVE = word_set("leave vacation holiday pto annual sick day time balance remaining")
_BEFORE_A_HOLDER = word_set("does has did will would can of")
_NO_OWNERS = KINDS_OF_LEAVE | word_set(
    "i you we what how where when who here let year days women men children"
)
_ONES_OWN_BALANCE = phrases("""do i, have i, did i, will i, would i, can i, am i, i have, i've, i get,
    me have, my balance, my leave, my pto, my vacation, my holiday, my days""")
_BOOKS = word_set("book log mark record enter put add submit sign")
_NOT_NAMES = (
    _NOT_SUBJECTS
    | COURTESIES
    | word_set("""a an am as for time sir madam mam maam bro yo ugh um
    grant approve sanction allow apply avail request""")
)
_MOST_WORDS_IN_A_NAME = 2
_PAY = word_set("pay payslip payslips slip stub paystub paycheck salary salaries wage wages bonus income")
_PAY_OF_OTHERS = phrases("""colleagues, coworkers, teammates, peers, others, other people, everyone, my team,
    the team, my reports, who earns, who makes, highest paid, best paid, lowest paid""")
_NOT_MINE = word_set("his her their elses everyones everybodys someones")
_WHEREABOUTS = re.compile(
    r"""(?:where(?:\ is|'?s)\ (?P<sought>[@\w]+)
      | (?P<subject>[@\w]+)
        \ (?:is\ back|(?:is|was)(?:n'?t|\ not|\ no\ longer)\ (?:off\ sick|sick|ill|off|away))
    )(?:\ (?:today|now|after\ all|any\ ?more))*\W*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_about_another(message: Message, understood: Collection[int], names: Container[str]) -> bool:
    """`understood` is the places of the words that name days or a type."""
    return (
        _is_their_absence(message, understood, names)
        or _is_booked_for_them(message, understood, names)
        or _is_theirs(message, names)
    )


def is_anothers_whereabouts(message: Message, names: Container[str]) -> bool:
    """As in "where is Omar?" and "Ira isn't sick after all", which takes back no leave of the writer's."""
    if not (found := _WHEREABOUTS.fullmatch(message.text.replace("’", "'"))):
        return False
    who = found["sought"] or found["subject"]
    return who.lower() not in ("he", "she") and _is_somebody(who, names)


def is_anothers_balance(message: Message, names: Container[str]) -> bool:
    """As in "how much does Eli have left?", "Eli's balance" and "the balance of my intern"."""
    holders = [place + 1 for place, word in enumerate(message.texts) if word in _BEFORE_A_HOLDER]
    is_named = any(_is_a_colleague(message, place, names) for place in holders)
    return (is_named or _is_theirs(message, names)) and not message.has_any(_ONES_OWN_BALANCE)


def is_anothers_pay(message: Message, names: Container[str]) -> bool:
    """As in "Omar's payslip", "her salary" and "how much does Omar earn?"."""
    words = message.texts
    for place, word in enumerate(words):
        typed = message.quote(range(place, place + 1))
        owns = word in _NOT_MINE or (typed.endswith("'s") and _is_somebody(typed[:-2], names))
        if owns and not _PAY.isdisjoint(words[place + 1 : place + 4]):
            return True
        is_held = word in ("of", "for") and message.at(place - 1) in _PAY
        if (is_held or word in ("does", "did", "than")) and _is_a_colleague(message, place + 1, names):
            return True
    return message.has_any(_PAY_OF_OTHERS)


def _is_theirs(message: Message, names: Container[str]) -> bool:
    """As in "Jamal's vacation" or "my intern's balance"."""
    owners = (
        message.quote(range(place, place + 1))
        for place in range(len(message.texts))
        if message.at(place + 1) in _LEAVE
    )
    return _ONES_OWN.isdisjoint(message.texts) and any(
        owner.endswith("'s") and _is_somebody(owner.removesuffix("'s"), names) for owner in owners
    )


def _is_a_colleague(message: Message, place: int, names: Container[str]) -> bool:
    place += message.at(place) == "my"
    return bool(message.at(place)) and _is_somebody(message.quote(range(place, place + 1)), names)


def _is_somebody(typed: str, names: Container[str]) -> bool:
    """For a word where a person is expected, so that a capital is proof enough."""
    word = typed.lower()
    if word in _COLLEAGUES | {"he", "she", "@someone"}:
        return True
    return not _is_ordinary(word) and word not in _LEAVE | _NO_OWNERS and (typed.istitle() or word in names)


def _is_their_absence(message: Message, understood: Collection[int], names: Container[str]) -> bool:
    """As in "Jamal is sick today". A child who is sick is the writer's own reason for leave."""
    if not _ONES_OWN.isdisjoint(word for n, word in enumerate(message.texts) if message.at(n - 1) != "is"):
        return False
    openers = COURTESIES | {"fyi", "can", "could", "may"}
    start = next((n for n, word in enumerate(message.texts) if word[-1].isalnum() and word not in openers), 0)
    if message.at(start) == "my" and message.at(start + 1) in _COLLEAGUES:
        start += 1
    for place in range(start, start + _MOST_WORDS_IN_A_NAME):
        word = message.at(place)
        if place in understood or word in _NOT_SUBJECTS or not word.lstrip("@").isalpha():
            return False
        if _says_is_away(message, place + 1, names):
            return True
    return False


def _says_is_away(message: Message, place: int, names: Container[str]) -> bool:
    subject = message.quote(range(place - 1, place))
    if message.at(place) in _AFTER_A_SUBJECT or subject.endswith("'s"):
        while message.at(place) in _AUXILIARIES:
            place += 1
        return length_at(message, place, _AWAY) > 0
    is_an_order = message.at(place - 1) in _BOOKS  # "mark sick today"
    return (
        not is_an_order
        and length_at(message, place, _ASKS_FOR_LEAVE | _AWAY) > 0
        and _is_a_name(message.at(place - 1), names)
    )


def _is_booked_for_them(message: Message, understood: Collection[int], names: Container[str]) -> bool:
    """As in "book vacation for Jamal" or "mark Jamal as sick", but not "for Jamal's wedding"."""
    if not {"me", "myself"}.isdisjoint(message.texts):
        return False
    leads = _BOOKS if _is_needed_by_the_writer(message) else _BOOKS | {"for"}
    objects = [place + 1 for place, word in enumerate(message.texts) if word in leads]
    is_named = any(_names_somebody(message, place, understood, names) for place in objects)
    return is_named or any(message.at(places.start - 1) != "my" for places in message.find(["behalf"]))


def _is_needed_by_the_writer(message: Message) -> bool:
    """In "I need Friday off for Anna", she is the reason."""
    return _BOOKS.isdisjoint(message.texts) and not _ONES_OWN.isdisjoint(message.texts)


def _names_somebody(message: Message, start: int, understood: Collection[int], names: Container[str]) -> bool:
    if message.at(start) == "my":
        return message.at(start + 1) in _COLLEAGUES
    if message.at(start) == "them" and {"days", "leaves", "dates"} & set(message.texts[:start]):
        return False
    stop = start + (message.at(start) in _PRONOUNS)
    while (
        stop < start + _MOST_WORDS_IN_A_NAME
        and stop not in understood
        and _is_a_name(message.at(stop), names)
    ):
        stop += 1
    after = message.at(stop)
    ends_there = stop in understood or not after.isalpha() or after in FILLERS | COURTESIES | {"as", "down"}
    return stop > start and (ends_there or after in ("for", "from"))


def _is_a_name(word: str, names: Container[str]) -> bool:
    return not _is_ordinary(word) and word in names


def _is_ordinary(word: str) -> bool:
    return not word.isalpha() or (word,) in PHRASES or word in FILLERS or word in _NOT_NAMES
