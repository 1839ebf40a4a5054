"""From words to the grammar's symbols. Context decides here whether "may", "am" or "2" is about days."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

from graph.reading import vocabulary
from graph.reading.vocabulary import CARDINALS, ORDINALS, PHRASES, UNITS, Meaning
from graph.reading.words import Message, word_set

YEARS = range(1990, 2100)
_LIKENESS_OF_A_TYPO = 0.82  # "Novmber" and "Firday" pass; "match" and "money" don't
_SHORTEST_TYPO = 5
_OFTEN_MISSPELT = (*vocabulary.WEEKDAYS, *vocabulary.MONTHS, "tomorrow", "yesterday")
_MOST_WORDS_BEFORE_A_UNIT = 2  # "3 paid vacation days"
_MOST_WEEKS_IN_A_MONTH = 5
_NOT_PLURALS = word_set("as is was pls plus thanks thx perhaps unless")
_DAYS_OF_MONTH = ("NUMBER", "ORDINAL")
_DATES = (*_DAYS_OF_MONTH, "MONTH", "NUMERIC", "YEAR", "RELATIVE")
_WORD: Meaning = ("WORD", 0)


@dataclass(frozen=True)
class Symbol:
    kind: str
    value: int
    places: range  # of its words in the message


def symbols_in(message: Message) -> list[Symbol]:
    """Every word but the fillers. One that says nothing about days is of the kind WORD."""
    symbols = [_in_context(symbol, message) for symbol in _scan(message)]
    return [symbol for n, symbol in enumerate(symbols) if not _says_nothing(symbols, n, message)]


def _scan(message: Message) -> Iterator[Symbol]:
    place = 0
    while place < len(message.texts):
        symbol = _phrase(message, place) or _length(message, place) or _single(message, place)
        if symbol.kind != "WORD" or message.at(place) not in vocabulary.FILLERS:
            yield symbol
        place = symbol.places.stop


def _phrase(message: Message, place: int) -> Symbol | None:
    for stop in range(min(place + vocabulary.LONGEST_PHRASE, len(message.texts)), place, -1):
        if meaning := PHRASES.get(message.texts[place:stop]):
            return Symbol(*meaning, range(place, stop))
    return None


def _length(message: Message, place: int) -> Symbol | None:
    """Such as "a week" or "3 vacation days"."""
    word = message.at(place)
    count = int(word) if _is_digits(word) and len(word) <= 3 else (CARDINALS | {"a": 1}).get(word)
    if count is None or _kind_of(message.at(place - 1)) == "MONTH":
        return None
    for unit_place in range(place + 1, place + 2 + _MOST_WORDS_BEFORE_A_UNIT):
        word = message.at(unit_place)
        if word in UNITS:
            kind, size = UNITS[word]
            return Symbol(kind, count * size, range(place, unit_place + 1))
        if word != "working" and (not word.isalpha() or (word,) in PHRASES or word in vocabulary.FILLERS):
            break
    return None


def _single(message: Message, place: int) -> Symbol:
    word = message.at(place)
    meaning = _figure(word) if _is_digits(word[0]) else _other_word(word)
    return Symbol(*meaning, range(place, place + 1))


def _figure(word: str) -> Meaning:
    if _is_digits(word):
        if len(word) <= 2:
            return "NUMBER", int(word)
        return ("YEAR", int(word)) if len(word) == 4 and int(word) in YEARS else ("VAGUE", 0)
    if _is_digits(word[:-2]) and word[-2:].isalpha():
        return ("ORDINAL", int(word[:-2])) if len(word) <= 4 else _WORD
    return ("TIME", 0) if ":" in word else ("NUMERIC", 0)


def _other_word(word: str) -> Meaning:
    if word == ",":
        return "AND", 0
    if word in ORDINALS:
        return "ORDINAL", ORDINALS[word]
    if len(word) >= _SHORTEST_TYPO:
        names = [name for name in _OFTEN_MISSPELT if name[0] == word[0]]
        for name in get_close_matches(word, names, 1, _LIKENESS_OF_A_TYPO):
            return PHRASES[(name,)]
    return _WORD


def _in_context(symbol: Symbol, message: Message) -> Symbol:
    place = symbol.places.start
    before, after = message.at(place - 1), message.at(symbol.places.stop)
    if _is_ordinary(symbol, message):
        return replace(symbol, kind="WORD")
    if symbol.kind in ("NUMBER", "NUMERIC") and _is_a_time(before, message.at(place), after):
        return replace(symbol, kind="TIME")
    if message.at(place) == "am" and _kind_of(before) in ("WEEKDAY", "RELATIVE") and not _is_verb(after):
        return replace(symbol, kind="PART")
    if _is_beyond_the_grammar(symbol, message):
        return replace(symbol, kind="VAGUE")
    return symbol


def _is_a_time(before: str, word: str, after: str) -> bool:
    return before == "at" or (after in vocabulary.TIMES_OF_DAY and "/" not in word and "-" not in word)


def _is_verb(word: str) -> bool:
    return word.isalpha() and word not in ("off", "only", "please", "and", "to", "for")


def _is_ordinary(symbol: Symbol, message: Message) -> bool:
    """Whether a word that can be about days is here about something else."""
    start, word = symbol.places.start, message.at(symbol.places.start)
    before, after = message.at(start - 1), message.at(symbol.places.stop)
    match symbol.kind:
        case "MONTH" if word == "may":
            return after in ("i", "we", "be", "have", "need", "not", "take") or before in ("i", "it", "we")
        case "NUMBER" | "ORDINAL" if _kind_of(before) != "MONTH" and _is_plain(after):
            is_counted = after.endswith("s") and after not in _NOT_PLURALS and symbol.kind == "NUMBER"
            return is_counted or word.isalpha() or before in vocabulary.POSSESSIVES
        case "PART":
            return start == 0 and after in ("", ",", "!", ".", "-", "all", "team")
        case "OCCASION":
            return "for" in message.texts[max(start - 3, 0) : start]
        case "BACK":
            return before in ("my", "bad", "sore")
    return False


def _is_beyond_the_grammar(symbol: Symbol, message: Message) -> bool:
    """Whether these words would parse, but as something that the writer may well not mean."""
    start, stop = symbol.places.start, symbol.places.stop
    before, after = message.at(start - 1), message.at(stop)
    match symbol.kind:
        case "DAYS" | "WEEKS" if before in ("in", "within"):
            return True
        case "WEEKS":  # "a week from Friday" is more often a day than a length
            day = message.at(stop + 1) if after in ("from", "on") else after
            return before != "for" and _kind_of(day) in ("WEEKDAY", "RELATIVE", "SHIFT")
        case "ORDINAL" if _kind_of(before) != "MONTH":  # "the second Monday", "the 16th Mai"
            is_a_name = _is_plain(after) and after != "i" and message.quote(range(stop, stop + 1)).istitle()
            return is_a_name or (_kind_of(after) == "WEEKDAY" and symbol.value <= _MOST_WEEKS_IN_A_MONTH)
        case "SHIFT":  # "the last Friday"
            return symbol.value == -1 and before == "the" and _kind_of(after) == "WEEKDAY"
        case "WORD" if message.at(start) in CARDINALS:  # "and two more"
            return _kind_of(before) in ("TO", "UNTIL", "AND") and (after == "more" or not after.isalpha())
        case "NUMERIC":  # "1.5 days"
            return after in UNITS
    return False


def _says_nothing(symbols: list[Symbol], n: int, message: Message) -> bool:
    """As the marks in "Friday, Nov 20, 2026", "16-Nov" and "16.11. to 18.11." join and end nothing."""
    before, after, later = (symbols[k].kind if 0 <= k < len(symbols) else "" for k in (n - 1, n + 1, n + 2))
    match message.quote(symbols[n].places):
        case ",":
            return (
                after in ("YEAR", "AND", "HALF")
                or (before == "WEEKDAY" and after in (*_DATES, "NAMED_WEEK"))
                or (before == "NAMED_WEEK" and after == "WEEKDAY")
                or (before in _DATES and after == "WEEKDAY" and later not in _DATES)
            )
        case "all":
            return before == "AND" and after in ("WEEKDAY", "RELATIVE")
        case "-":
            return before in _DAYS_OF_MONTH and after == "MONTH" and later not in _DAYS_OF_MONTH
        case ".":
            is_dotted = before == "NUMERIC" and "." in message.quote(symbols[n - 1].places)
            return is_dotted or (before == "NUMBER" and after in ("MONTH", "TO"))
    return False


def _kind_of(word: str) -> str:
    return PHRASES.get((word,), _WORD)[0]


def _is_plain(word: str) -> bool:
    is_reserved = word in vocabulary.FILLERS or word in vocabulary.TIMES_OF_DAY
    return word.isalpha() and not is_reserved and _kind_of(word) == _other_word(word)[0] == "WORD"


def _is_digits(word: str) -> bool:
    return word.isascii() and word.isdigit()
