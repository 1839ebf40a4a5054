"""Which of the policy's leave types a message names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from graph.reading.reading import Writer
from graph.reading.words import Message, joined, phrases, word_set

LeaveTypes = Mapping[str, Sequence[str]]

_LEAVE_NOUNS = word_set("leave leaves day days time balance")
_CALLED_SICK = word_set("sick sickness illness")
_CALLED_VACATION = word_set("vacation annual")
_ILLNESS = phrases("""sick, ill, unwell, poorly, illness, sickness, fever, flu, covid, migraine, headache,
    a cold, bad cold, of cold, cough, food poisoning, stomach bug, vomiting, throwing up, not well,
    not feeling well, don't feel well, not feeling great, not feeling good, under the weather, sl,
    medical leave, sore throat, tummy bug, stomach ache, stomachache, upset stomach, stomach upset, toothache,
    back pain, diarrhea, diarrhoea, nausea, nauseous, feverish, a temperature, bronchitis, tonsillitis,
    pneumonia, infection, virus, norovirus, dengue, typhoid, malaria, chickenpox, shingles, strep, concussion,
    down with, feel awful, feeling awful, feel terrible, feeling terrible, feel rough, feeling rough,
    feeling rubbish, not keeping well, signed me off, sickie, high temperature, loose motions, dodgy tummy,
    dodgy stomach, bad stomach, grotty, lousy, krank, krankgeschrieben, krankmeldung, migraines, viral,
    body pain, body ache, stomach pain, lurgy, a bug, a fit note, head cold, stinking cold, flu's, man flu,
    gastro, puking, bedridden, bed rest, hospitalised, hospitalized, not feeling too, not feeling so""")
_VACATION = phrases("""vacation, vacations, vacaton, vacay, holiday, hols, pto, take holidays, make holidays,
    my holidays, holidays from, want holidays, book holidays, need holidays, as holidays, on holidays,
    annual leave, urlaub, privilege leave, paid time off, hol, a/l, vaca, vac, holibobs, resturlaub,
    urlaubstag, urlaubstage, vaction, vacaction, holliday, anual""")
_I_WILL = phrases("ill be, ill take, ill need, ill have, ill use, ill do, ill go")
_NOT_ONES_OWN = word_set("public bank company national federal festival next")  # before "holiday"
_DURING = phrases("during, during my, during the, middle of my, days of my, day of my") | joined(
    "while, whilst, when", "on, on my, i was on, i was on my, i'm on, i am on"
)
_CALLING_IT = phrases("it is, that is, this is, type is, they are, these are")
_PERSONAL_MATTERS = word_set(
    "work reason reasons matter matters issue issues emergency commitment commitments"
)
_SHORTEST_INITIALLED_NAME = 4
_BEFORE_INITIALS = word_set("apply avail take taking need book mark as one day days my")
_AFTER_INITIALS = word_set("on for from today tomorrow balance")
_KINDS_ELSEWHERE = word_set("""maternity paternity parental adoption unpaid bereavement compassionate study
    exam sabbatical jury marriage wedding compensatory comp military volunteer carers menstrual garden casual
    personal earned privilege annual vacation sick medical""")

# How plainly a type is named. Only the plainest namings in a message count.
_WITH_LEAVE_NOUN, _BY_NAME, _BY_EVERYDAY_WORD = 3, 2, 1


@dataclass(frozen=True)
class Naming:
    leave_type: str
    places: range
    plainness: int


def namings_in(message: Message, writer: Writer) -> list[Naming]:
    for_illness = _types_for_illness(writer.leave_types, writer.sick_types or frozenset())
    namings = [
        naming
        for key, aliases in writer.leave_types.items()
        for naming in _namings_of(key, _names(key, *aliases), message, key in for_illness)
        if not _is_everybodys(naming, message)
    ]
    longer = [other for other in namings if len(other.places) > 1 and other.plainness > _BY_EVERYDAY_WORD]
    return [naming for naming in namings if not any(_is_inside(naming, other) for other in longer)]


def type_named(message: Message, namings: Sequence[Naming]) -> str | None:
    meant = [naming for naming in namings if not _is_ruled_out(naming, message)]
    meant = [naming for naming in meant if not _is_the_backdrop(naming, message)] or meant
    plainest = max((naming.plainness for naming in meant), default=0)
    named = {naming.leave_type for naming in meant if naming.plainness == plainest}
    return named.pop() if len(named) == 1 else None


def unknown_type_in(message: Message, namings: Sequence[Naming], *, is_expected: bool) -> range | None:
    """Where it names a kind of leave that the policy lacks. If a type is expected, "unpaid" is enough."""
    if any(naming.plainness == _WITH_LEAVE_NOUN for naming in namings):
        return None
    known = {place for naming in namings for place in naming.places}
    for place, word in enumerate(message.texts):
        is_a_type = message.at(place + 1) in ("leave", "leaves", "days") or (is_expected and not namings)
        if is_a_type and word in _KINDS_ELSEWHERE and place not in known and message.at(place - 1) != "not":
            return range(place, place + 1)
    return None


def is_sick_leave(leave_type: str | None, writer: Writer) -> bool:
    if leave_type is None or writer.sick_types is not None:
        return leave_type in (writer.sick_types or ())
    return _is_called(_CALLED_SICK, _names(leave_type, *writer.leave_types[leave_type]))


def _types_for_illness(leave_types: LeaveTypes, sick_types: frozenset[str]) -> list[str]:
    """What "I have the flu" asks for. Of several kinds of sickness, the one that is called just that."""
    called = [key for key, aliases in leave_types.items() if _is_called(_CALLED_SICK, _names(key, *aliases))]
    marked = [key for key in leave_types if key in sick_types]
    return [key for key in marked if key in called] or marked or called


@lru_cache(maxsize=256)
def _names(*written: str) -> frozenset[tuple[str, ...]]:
    """ "sick_leave" is also named by "sick" alone."""
    names = (Message(name.replace("_", " ")).texts for name in written)
    return frozenset(name[:-1] if len(name) > 1 and name[-1] == "leave" else name for name in names if name)


def _is_called(called: frozenset[str], names: frozenset[tuple[str, ...]]) -> bool:
    return any(len(name) == 1 and name[0] in called for name in names)


def _namings_of(
    key: str, names: frozenset[tuple[str, ...]], message: Message, is_for_illness: bool
) -> Iterator[Naming]:
    for places in (places for name in names for places in message.find(name)):
        if message.at(places.stop) in _LEAVE_NOUNS:
            yield Naming(key, places, _WITH_LEAVE_NOUN)
        elif not _describes_something_else(places, message):
            yield Naming(key, places, _BY_NAME)
    for places in _everyday_words(names, message, is_for_illness):
        yield Naming(key, places, _BY_EVERYDAY_WORD)


def _everyday_words(
    names: frozenset[tuple[str, ...]], message: Message, is_for_illness: bool
) -> Iterator[range]:
    for applies, everyday in ((is_for_illness, _ILLNESS), (_is_called(_CALLED_VACATION, names), _VACATION)):
        if applies:
            found = message.find_all(everyday)
            yield from (places for places in found if message.texts[places.start :][:2] not in _I_WILL)
    yield from (places for places in message.find_all(_initials(names)) if _is_initials(places, message))


def _initials(names: frozenset[tuple[str, ...]]) -> set[tuple[str]]:
    """ "CL" for casual leave. "SL" is sick leave even beside study leave, and "PL" is never personal."""
    words = {name[0] for name in names if len(name[0]) >= _SHORTEST_INITIALLED_NAME} - {"personal"}
    words |= {"privilege"} if _is_called(_CALLED_VACATION, names) else set()
    return {(word[0] + ending,) for word in words if word[0] != "s" for ending in ("l", "ls")} - {("pls",)}


def _is_initials(places: range, message: Message) -> bool:
    """Unlike the name Al, or "pl" for please."""
    typed, before = message.quote(places), message.at(places.start - 1)
    is_placed = before in _BEFORE_INITIALS or before.isdigit() or message.at(places.stop) in _AFTER_INITIALS
    return typed[:2].isupper() or (typed.islower() and is_placed)


def _is_everybodys(naming: Naming, message: Message) -> bool:
    """As in "the bank holiday" or "the 26th is a holiday"."""
    start = naming.places.start
    before = message.at(start - 1 - (message.at(start - 1) in ("a", "the", "already")))
    is_a_days = before in ("is", "are", "being") and not message.has_any(_CALLING_IT)
    is_public = message.at(start - 1) in _NOT_ONES_OWN or message.at(start + 1) in ("list", "calendar")
    return message.at(start).startswith("hol") and (is_public or is_a_days)


def _describes_something_else(places: range, message: Message) -> bool:
    """As in "for my annual checkup" or "for personal reasons"."""
    is_owned = message.at(places.start - 1) in ("for", "my", "a", "an", "some", "the", "our")
    after = message.at(places.stop)
    is_in_a_reason = "for" in message.texts[max(places.start - 2, 0) : places.start]
    if message.at(places.start) == "personal" and after in _PERSONAL_MATTERS:
        return True
    return is_owned and is_in_a_reason and after.isalpha() and after not in ("on", "from", "next", "please")


def _is_ruled_out(naming: Naming, message: Message) -> bool:
    before = message.texts[max(naming.places.start - 2, 0) : naming.places.start]
    return before[-1:] == ("not",) or before in (("instead", "of"), ("rather", "than"), ("not", "as"))


def _is_the_backdrop(naming: Naming, message: Message) -> bool:
    """As the vacation is in "I was sick during my vacation"."""
    return any(places.stop == naming.places.start for places in message.find_all(_DURING))


def _is_inside(naming: Naming, other: Naming) -> bool:
    """As "sick" is in "child sick"."""
    return set(naming.places) < set(other.places)
