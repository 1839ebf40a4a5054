"""Whether a message needs a person. A needless offer of one costs little, so either sign is enough."""

from collections.abc import Sequence
from itertools import product

from graph.reading import cues
from graph.reading.features import blames_somebody
from graph.reading.intents import INTENTS, Scores
from graph.reading.words import Message, phrases, word_set


def _joined(*parts: str) -> frozenset[tuple[str, ...]]:
    return frozenset(sum(choice, ()) for choice in product(*map(phrases, parts)))


_DANGER = (
    _joined("kill, killing, harm, harming, cutting, hang, hanging, unalive", "myself, himself, herself")
    | _joined("want to, wanting to, going to, might, urge to, urges to", "hurt myself, cut myself")
    | _joined("end, ending, take, taking", "my life, my own life, his life, her life, their life")
    | _joined("don't want to, do not want to, no reason to", "be alive, wake up, exist, go on living")
    | _joined("to, he'd, he'll, she'd, she'll, would, will, gonna", "kill me, kill us, shoot me, stab me")
    | _joined("lot of, too many, all my, all the, bottle of", "pills, tablets, sleeping pills, painkillers")
    | _joined("hits, beats, choked, strangled, raped, attacked, punched", "me")
    | phrases("""suicidal, end it all, ending it all, want to die, wanna die, wish i was dead,
        wish i were dead, better off dead, better off without me, hurting myself, self harming, self-harming,
        overdosed, not breathing, isn't breathing, unconscious and, is unconscious, smell gas, smell of gas,
        smells of gas, in danger, fear for my life, was raped, active shooter, worth living""")
)
_DANGEROUS_TOPICS = phrases("""suicide, self harm, self-harm, overdose, gun, knife, weapon, bomb, gas leak,
    domestic violence, domestic abuse, rape, ambulance""")
_GRAVE_STEMS = word_set("""harass harras bully bulli discriminat retaliat victimi racis sexis ageis homophob
    transphob islamophob antisemit misogyn slur abus assault threaten stalk grop molest intimidat humiliat
    inappropriat sexual blackmail whistle embezzl kickback falsif misconduct unethical unsafe grievance
    mobbing gemobbt""")
_WANTS_A_PERSON = _joined(
    "talk to, talk with, speak to, speak with, chat to, chat with, call with, call from, meeting with",
    "hr, a human, a person, a real person, someone in hr, someone from hr, the hr",
) | phrases("""real person, real human, human being, actual person, live agent, formal complaint,
    in confidence, report something, report someone, raise a concern, raise a ticket""")

_ONES_OWN_CASE = word_set("me my myself im ive us he she hes shes")
_NEUTRAL = word_set("""policy policies training procedure course handbook statement definition allowed covered
    cover""")

_LEAST_SCORE = 0.3
_LEAST_SCORE_WITH_BLAME = 0.15
_LEAST_SCORE_IF_GENERAL = 0.6
_LEAST_SCORE_OF_A_CLAUSE = 0.5
_LEAST_SCORE_TO_BE_URGENT = 0.25
_FAR_BEHIND = 0.25


def needs_a_person(message: Message, scores: Scores, clause_scores: Sequence[Scores]) -> bool:
    """Clauses count by themselves, as a request for leave would drown out what is said beside it."""
    if message.has_any(_DANGER | _WANTS_A_PERSON):
        return True
    if _is_general(message):
        return scores["human"] >= _LEAST_SCORE_IF_GENERAL
    least = max(_LEAST_SCORE, max(scores[intent] for intent in INTENTS) - _FAR_BEHIND)
    return (
        cues.has_stem(message, _GRAVE_STEMS)
        or message.has_any(_DANGEROUS_TOPICS)
        or scores["human"] >= (_LEAST_SCORE_WITH_BLAME if blames_somebody(message) else least)
        or any(clause["human"] >= _LEAST_SCORE_OF_A_CLAUSE for clause in clause_scores)
    )


def is_urgent(message: Message, scores: Sequence[Scores]) -> bool:
    is_named = message.has_any(_DANGER | _DANGEROUS_TOPICS)
    return is_named or any(some["urgent"] >= _LEAST_SCORE_TO_BE_URGENT for some in scores)


def _is_general(message: Message) -> bool:
    """As "what is the harassment policy?" is, and "is it harassment if he shouts at me?" is not."""
    words = set(message.texts)
    is_impersonal_question = cues.is_a_question(message) and "i" not in words
    return words.isdisjoint(_ONES_OWN_CASE) and (is_impersonal_question or not words.isdisjoint(_NEUTRAL))
