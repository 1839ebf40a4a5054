"""Whether the leave in a message is somebody else's."""

from collections.abc import Collection

from graph.reading.cues import COURTESIES
from graph.reading.vocabulary import FILLERS, PHRASES
from graph.reading.words import Message, phrases, word_set

_ONES_OWN = word_set("i im i'll ive id me myself need taking")
_COLLEAGUES = word_set("colleague coworker teammate report intern manager boss assistant")
_PRONOUNS = word_set("him her them @someone")
_NOT_COLLEAGUES = word_set("""my our it that this there everyone son daughter kid child baby toddler wife
    husband partner mom mum mother dad father nanny babysitter dog cat school daycare power internet car""")
_ADVERBS = word_set("just so sorry probably unfortunately sadly really actually likely maybe and but now")
_AFTER_A_SUBJECT = word_set("is was has will called")
_AUXILIARIES = _AFTER_A_SUBJECT | word_set("been be still also feeling going to in")
_NOT_SUBJECTS = _NOT_COLLEAGUES | _ADVERBS | _AUXILIARIES | {f"{word}s" for word in _NOT_COLLEAGUES}
_AWAY = phrases("""sick, ill, unwell, off, out, away, absent, ooo, on leave, on vacation, on holiday, on pto,
    on sick, taking, not well, not in, not coming""")
_ASKS_FOR_LEAVE = phrases("needs, wants, would like, took, won't be in, can't come")
_BOOKS = word_set("book log mark record enter put add submit")
_MOST_WORDS_IN_A_NAME = 2


def is_about_another(message: Message, understood: Collection[int]) -> bool:
    """`understood` is the places of the words that name days or a type."""
    return _is_their_absence(message, understood) or _is_booked_for_them(message, understood)


def _is_their_absence(message: Message, understood: Collection[int]) -> bool:
    """As in "Jamal is sick today". A child who is sick is the writer's own reason for leave."""
    if not _ONES_OWN.isdisjoint(word for n, word in enumerate(message.texts) if message.at(n - 1) != "is"):
        return False
    openers = COURTESIES | {"fyi"}
    start = next((n for n, word in enumerate(message.texts) if word[-1].isalnum() and word not in openers), 0)
    if message.at(start) == "my" and message.at(start + 1) in _COLLEAGUES:
        start += 1
    for place in range(start, start + _MOST_WORDS_IN_A_NAME):
        word = message.at(place)
        if place in understood or word in _NOT_SUBJECTS or not word.lstrip("@").isalpha():
            return False
        if _says_is_away(message, place + 1):
            return True
    return False


def _says_is_away(message: Message, place: int) -> bool:
    subject = message.quote(range(place - 1, place))
    if message.at(place) in _AFTER_A_SUBJECT or subject.endswith("'s"):
        while message.at(place) in _AUXILIARIES:
            place += 1
        return _begins_with(message, place, _AWAY)
    return _is_a_name(message, place - 1) and _begins_with(message, place, _ASKS_FOR_LEAVE)


def _begins_with(message: Message, place: int, wanted: Collection[tuple[str, ...]]) -> bool:
    return any(message.texts[place : place + len(phrase)] == phrase for phrase in wanted)


def _is_booked_for_them(message: Message, understood: Collection[int]) -> bool:
    """As in "book vacation for Jamal" or "mark Jamal as sick", but not "for Jamal's wedding"."""
    verb = next((place for place, word in enumerate(message.texts) if word in _BOOKS), None)
    if verb is None or not {"me", "myself"}.isdisjoint(message.texts):
        return False
    objects = [verb + 1, *(places.stop for places in message.find(["for"]) if places.start > verb + 1)]
    is_named = any(_names_somebody(message, place, understood) for place in objects)
    return is_named or "behalf" in message.texts


def _names_somebody(message: Message, start: int, understood: Collection[int]) -> bool:
    if message.at(start) == "my":
        return message.at(start + 1) in _COLLEAGUES
    stop = start + (message.at(start) in _PRONOUNS)
    while stop not in understood and _is_a_name(message, stop):
        stop += 1
    after = message.at(stop)
    ends_there = stop in understood or not after.isalpha() or after in FILLERS | COURTESIES | {"as", "down"}
    is_shouted = message.text.istitle()
    return stop > start and not is_shouted and (ends_there or after in ("for", "from"))


def _is_a_name(message: Message, place: int) -> bool:
    word = message.at(place)
    if not word.isalpha() or (word,) in PHRASES or word in FILLERS or word in ("my", "a", "time"):
        return False
    return message.quote(range(place, place + 1)).istitle()
