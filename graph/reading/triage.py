"""Whether a message needs a person. A needless offer of one costs little, so any one sign is enough."""

from collections.abc import Sequence

from graph.reading import cues
from graph.reading.features import (
    may_be_a_concern,
    names_somebody_at_work,
    speaks_of_leave,
    speaks_of_trouble,
)
from graph.reading.intents import INTENTS, Scores
from graph.reading.parsed import Parsed
from graph.reading.words import Message, joined, phrases, word_set

_DANGER = (
    joined("kill, killing, harm, harming, cutting, hang, hanging, unalive", "myself, himself, herself")
    | joined("want to, wanting to, going to, might, urge to, urges to", "hurt myself, cut myself")
    | joined("end, ending, take, taking", "my life, my own life, his life, her life, their life")
    | joined("don't want to, do not want to, no reason to", "be alive, wake up, exist, go on living")
    | joined("to, he'd, he'll, she'd, she'll, would, will, gonna", "kill me, kill us, shoot me, stab me")
    | joined("won't, will not, not going to", "be alive")
    | joined("i'll, i will, rather, want to", "be dead")
    | joined("to jump, of jumping, about jumping", "off, in front of")
    | joined("sexually, physically", "assaulted, attacked")
    | joined(
        "lot of, too many, have the, all my, all the, bottle of",
        "pills, tablets, sleeping pills, painkillers",
    )
    | joined("hits, beats, choked, strangled, raped, attacked, punched", "me")
    | phrases("""suicidal, end it all, ending it all, want to die, wanna die, wish i was dead,
        wish i were dead, better off dead, better off without me, hurting myself, self harming, self-harming,
        overdosed, not breathing, isn't breathing, unconscious and, is unconscious, smell gas, smell of gas,
        smells of gas, in danger, fear for my life, was raped, active shooter, worth living""")
)
_DANGEROUS_TOPICS = phrases("""suicide, self harm, self-harm, overdose, gun, knife, weapon, bomb, gas leak,
    domestic violence, domestic abuse, rape, ambulance""")
_GRAVE_STEMS = word_set("""harass harras harcel acoso bully bulli discriminat retaliat victimi racis sexis
    ageis homophob transphob islamophob antisemit misogyn slur abus assault threaten stalk grop molest
    intimidat humiliat inappropriat sexual blackmail whistle embezzl kickback falsif misconduct unethical
    unsafe grievance mobbing gemobbt""")
_WANTS_A_PERSON = joined(
    """talk to, talk with, speak to, speak with, chat to, chat with, call with, call from, meeting with,
    one to one with, 1:1 with, word with, appointment with, in touch with""",
    "hr, a human, a person, a real person, someone in hr, someone from hr, the hr",
) | phrases("""real person, real human, human being, actual person, live agent, formal complaint,
    in confidence, report something, report someone, raise a concern, raise a ticket, open a case, who in hr,
    someone in hr, someone from hr, somebody in hr, somebody from hr""")

_UNWILLING = "can't, cannot, don't want to, afraid to, scared to"
_AVOIDS_SOMEBODY = joined(
    _UNWILLING,
    "face, be near, be around, work with",
    "him, her, my manager, my boss, my supervisor, my lead",
) | joined(_UNWILLING, "be alone with, be in the same, be in a room with, be in the building with")
_DENIED_AN_ADJUSTMENT = joined(
    "asked for, asking for, refused, denied",
    "a screen reader, an interpreter, a ramp, an accommodation, accommodations, reasonable adjustments",
)

_SET_PHRASES = _DANGER | _WANTS_A_PERSON | _AVOIDS_SOMEBODY | _DENIED_AN_ADJUSTMENT

_ONES_OWN_CASE = word_set("me my myself im ive us he she hes shes")
_NEUTRAL = word_set("""policy policies training procedure course handbook statement definition allowed covered
    cover""")

_LEAST_SCORE = 0.28
_LEAST_SCORE_WITH_BLAME = 0.15
_LEAST_SCORE_IF_GENERAL = 0.6
_CLEAR_SCORE = 0.42
_LEAST_SCORE_TO_BE_URGENT = 0.3
_CLEAR_SCORE_IN_A_WISH = 0.55
_JUST_BEHIND = 0.15


def needs_a_person(parsed: Parsed, scores: Scores, clause_scores: Sequence[Scores], is_foreign: bool) -> bool:
    """Clauses count by themselves, as a request for leave would drown out what is said beside it."""
    message = parsed.message
    if message.has_any(_SET_PHRASES):
        return True
    if _is_general(message):
        return scores["human"] >= _LEAST_SCORE_IF_GENERAL
    return (
        cues.has_stem(message, _GRAVE_STEMS)
        or message.has_any(_DANGEROUS_TOPICS)
        or scores["human"] >= _least_score(parsed, scores, is_foreign)
        or (scores["urgent"] >= _LEAST_SCORE_TO_BE_URGENT and not cues.wants_something(message))
        or any(clause["human"] >= _CLEAR_SCORE for clause in clause_scores)
    )


def is_urgent(message: Message, scores: Sequence[Scores]) -> bool:
    is_named = message.has_any(_DANGER | _DANGEROUS_TOPICS)
    return is_named or any(some["urgent"] >= _LEAST_SCORE_TO_BE_URGENT for some in scores)


def _least_score(parsed: Parsed, scores: Scores, is_foreign: bool) -> float:
    is_troubled = speaks_of_trouble(parsed.message)
    if is_troubled and names_somebody_at_work(parsed.message):
        return _LEAST_SCORE_WITH_BLAME
    best = max(scores[intent] for intent in INTENTS if intent != "human")
    if is_foreign or (speaks_of_leave(parsed) and not is_troubled and best > scores["human"]):
        return _CLEAR_SCORE  # a wrong guess would lose a request, and no model may take it back
    if not cues.wants_something(parsed.message):
        return _LEAST_SCORE  # what is merely told is seldom for the handbook
    if may_be_a_concern(parsed.message) or names_somebody_at_work(parsed.message):
        return min(max(_LEAST_SCORE, best - _JUST_BEHIND), _CLEAR_SCORE_IN_A_WISH)
    return min(max(_CLEAR_SCORE, best), _CLEAR_SCORE_IN_A_WISH)


def _is_general(message: Message) -> bool:
    """As "what is the harassment policy?" is, and "is it harassment if he shouts at me?" is not."""
    words = set(message.texts)
    is_impersonal_question = cues.is_a_question(message) and "i" not in words
    return words.isdisjoint(_ONES_OWN_CASE) and (is_impersonal_question or not words.isdisjoint(_NEUTRAL))
