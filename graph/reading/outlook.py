"""Whether a message looks back or ahead, by its tense and its kind of leave."""

from itertools import product

from graph.reading.placing import Outlook
from graph.reading.words import Message, phrases

_PAST = phrases("""was off, was out, was away, was absent, was on, was sick, was ill, was unwell, was down,
    was not, wasn't, was suffering, was home, took, i missed, been off, been sick, been ill, backdate,
    retroactively, regularise, regularize, couldn't come, called in""")
_MAYBE_PAST = phrases("forgot to, never logged")
_PLANNED = phrases("appointment, surgery, operation, procedure, scheduled, planned")
_WILL_BE_AWAY = frozenset(
    (*future, *absence)
    for futures, absences in (
        (
            "won't, will not, can't, cannot, can not, won't be able to, not be able to, unable to, "
            "not able to, not going to, not gonna, don't think i can, don't think i'll, may not, might not",
            "be in, be at, be there, be coming, be working, be available, come, make it, work, attend, join",
        ),
        (
            "will, i'll, going to, gonna",
            "be off, be out, be on, be away, be absent, be home, need, take, stay, miss, rest",
        ),
        ("not", "coming"),
    )
    for future, absence in product(phrases(futures), phrases(absences))
)
_MAYBE_COMING = phrases("""will, i'll, won't, can't, cannot, going to, gonna, taking, staying, can i take,
    can i have, need""")


def outlook_of(message: Message, is_sick: bool) -> Outlook:
    is_coming = message.has_any(_WILL_BE_AWAY)
    if message.has_any(_PAST) or (is_sick and "had" in message.texts):
        return "either" if is_coming else "past"
    if message.has_any(_MAYBE_PAST):
        return "either" if is_coming else "behind"
    if not is_sick or message.has_any(_PLANNED):
        return "ahead"
    if is_coming:
        return "soon"
    return "either" if message.has_any(_MAYBE_COMING) else "behind"


def is_in_the_past(message: Message) -> bool:
    return message.has_any(_PAST)
