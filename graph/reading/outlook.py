"""Whether a message looks back or ahead, by its tense and its kind of leave."""

from graph.reading.placing import Outlook
from graph.reading.words import Message, joined, phrases

_PAST = phrases("""was off, was out, was away, was absent, was on, was sick, was ill, was unwell, was down,
    was not, wasn't, was suffering, was home, took, i missed, been off, been sick, been ill, backdate,
    retroactively, regularise, regularize, couldn't come, called in, stayed home, was in bed, was in hospital,
    didn't come, couldn't work, couldn't make it, could not come, could not attend, was feeling, left early,
    went home""")
_SUPPOSED = joined("if, suppose, supposing, say", "i", "took, was off, was out, was away")
_TAKING_TIME = phrases("it took, took me, took us, took ages, took forever")
_TURNING_TO_SICKNESS = joined(
    "as, as a, to, to a, into, into a, be, be a, been, been a", "sick, sickness, sl"
)
_MAYBE_PAST = phrases("forgot to, never logged, didn't log, missed")
_PLANNED = phrases(
    "appointment, surgery, operation, procedure, scheduled, planned, appt, dentist, checkup, check-up"
)
_FUTURE = phrases("will, i'll, going to, gonna, can i, could i, may i, i'd like, would like, planning")
_ILL_NOW = phrases("""i'm sick, i am sick, i'm ill, i am ill, i'm unwell, i am unwell, i'm poorly,
    not feeling, don't feel, feeling sick, feeling ill, feeling unwell, feeling awful, feeling terrible,
    feeling rough, feel sick, feel awful, feel terrible, not well, under the weather, down with, i have a,
    i've got, having, still, tested positive,
    signed off, signed me off, woke up, need, taking, staying, can i take, can i have""")
_RECORDING = phrases("log, record, enter, report, mark, add, register, submit, apply, update")
_WILL_BE_AWAY = (
    joined(
        """won't, will not, can't, cannot, can not, won't be able to, not be able to, unable to, not able to,
        not going to, not gonna, don't think i can, don't think i'll, may not, might not""",
        "be in, be at, be there, be coming, be working, be available, come, make it, work, attend, join",
    )
    | joined(
        "will, i'll, going to, gonna",
        "be off, be out, be on, be away, be absent, be home, need, take, stay, miss, rest",
    )
    | phrases("not coming")
)
_MAYBE_COMING = phrases("will, i'll, won't, can't, cannot, going to, gonna")


def outlook_of(message: Message, is_sick: bool) -> Outlook:
    is_coming = will_be_away(message)
    if _is_in_the_past(message) or (is_sick and "had" in message.texts):
        return "either" if is_coming else "past"
    if message.has_any(_MAYBE_PAST):
        return "either" if is_coming else "behind"
    if not is_sick or message.has_any(_PLANNED):
        return "ahead" if message.has_any(_FUTURE) else "plain"
    if is_coming or (message.has_any(_ILL_NOW) and not message.has_any(_RECORDING)):
        return "soon"
    return "either" if message.has_any(_MAYBE_COMING) else "behind"


def outlook_on_booked_leave(message: Message, *, is_a_change: bool) -> Outlook:
    """It lies ahead, even for sickness, but a day becomes sick leave only once it has come."""
    if _is_in_the_past(message):
        return "past"
    return "behind" if is_a_change and message.has_any(_TURNING_TO_SICKNESS) else "soon"


def will_be_away(message: Message) -> bool:
    return message.has_any(_WILL_BE_AWAY)


def _is_in_the_past(message: Message) -> bool:
    """ "If I took Friday off" is not, nor is "it took me weeks"."""
    lasting = {place for places in message.find_all(_TAKING_TIME) for place in places}
    is_past = any(places.start not in lasting for places in message.find_all(_PAST))
    return is_past and not message.has_any(_SUPPOSED)
