"""What the classifier sees of a message, besides its meaning."""

from itertools import combinations, groupby, pairwise

from graph.reading import cues
from graph.reading.parsed import Parsed
from graph.reading.words import Message, phrases, word_set

# With these, one example of "withdraw my leave" speaks for "bin the PTO" too.
_THEMES = {
    "leave": phrases("""leave, leaves, off, holiday, hols, vacation, vacations, pto, absence, ooo, away,
        absent, half day, a half, free day, be out, i'm out, was out, out on, out next, won't be in, not in,
        not working, make it in, come in, coming in, be working, will work, i'll work, unavailable,
        not be available, not there, not here, can't work, cannot work"""),
    "request": phrases("""request, requests, requested, application, applied, my booking, the booking,
        existing booking, booked, asked, submitted, put in for, already"""),
    "asking for": phrases("""book, apply, put in, put me, log, mark, need, want, take, taking, i'd like,
        would like, grant, sanction, can i have, schedule, submit, avail"""),
    "undoing": cues.UNDOING
    | phrases("""after all, any more, anymore, no longer, don't need, won't need, not needed,
        obsolete, fell through, fallen through, called off, cancelled, canceled, staying put, days back"""),
    "altering": phrases("""move, change, shift, extend, shorten, postpone, prepone, reschedule, amend, modify,
        edit, swap, switch, push, delay, trim, cut, instead, revise, correct, convert, one more, longer,
        earlier, sooner, should be, meant, lengthen, prolong, rebook"""),
    "returning": phrases("back, better, recovered, returned, returning, resumed"),
    "amount": phrases("how many, how much, number of, amount, total, enough, count, afford"),
    "remainder": phrases("""balance, balances, left, remaining, remain, used, taken, spent, accrued, saved,
        banked, available, expire, lapse, statement"""),
    "decision": phrases("""approved, approve, approval, status, pending, accepted, denied, declined, rejected,
        granted, confirmed, okayed, cleared, turned down, green light, go through, gone through, went through,
        sanctioned, sign off, signed off, waiting, heard, no answer, no reply, news, update on, word on"""),
    "colleagues": phrases("who, who's, anyone, anybody, team, colleagues, teammates, he, she, @someone"),
    "closure": phrases("""public holiday, public holidays, bank holiday, company holiday, holidays, closed,
        shut, next holiday, a holiday, working day, work day, next day off"""),
    "pay": phrases("""pay, paid, payday, payslip, payslips, paycheck, salary, wages, stub, slip, tax, taxes,
        income, earn, earnings, paystub, payroll, w2, w-2s, w-2, p60, form 16, gehaltsabrechnung,
        lohnsteuerbescheinigung, lohnabrechnung"""),
    "rules": phrases("""policy, allowed, entitled, eligible, rule, rules, process, procedure, how do i,
        how to, what happens, carry, roll over, count as, counted, employees, per year, a year, do i have to,
        do i need, how does, steps"""),
    "everybody": phrases("we, our, us, company, staff"),
    "own": phrases("my, mine, have i, i have, i've, did i"),
    "supposing": phrases("if, suppose, supposing, would"),
    "when": phrases("when, when's, what day, what date, how long"),
    "why": phrases("why, how come, explain"),
    "somebody at work": phrases("""manager, boss, supervisor, lead, head, tl, mentor, director, colleague,
        colleagues, coworker, coworkers, teammate, senior, foreman, client, customer, he, she, they, him,
        interviewer, finance, guy, guys, man, someone, somebody, people, everyone, nobody, management,
        was told, been told, being told, i was taken, i was moved, i was denied"""),
    "done to the writer": phrases("""at me, to me, about me, on me, against me, of me, calls me, called me,
        told me, makes me, made me, keeps, kept, won't stop, constantly, always, i'm being, i am being, i was,
        being told, because i, because i'm, because of my, ever since, i feel, behind my back"""),
    "a person": phrases("""hr, human, person, people team, people ops, agent, representative, ticket,
        escalate, confidential, confidentially, private, privately, sensitive, anonymous, anonymously,
        complaint, complain, complained, report, reported, reporting, concern, automated, canned, bot"""),
}
_BEFORE_ANOTHER_OFF = word_set("turn switch shut pay drop cross")
_SERVING = word_set("tell show give let get find send remind help assist inform teach for")  # before "me"
_LONGEST_PHRASE = max(len(phrase) for listed in _THEMES.values() for phrase in listed)

# Beginnings of words that are rare in a message unless something is wrong.
_TROUBLE = word_set("""afraid scare fright terrif fear panic anxi depress hopeless worthless desperat
    overwhelm cry cried tears breakdown burnout burnt lonely alone miserab unbear struggl cope coping dread
    trauma nightmare ashamed drowning grief griev addict relaps uncomfortab upset unfair hostile toxic creep
    touch kiss flirt naked nude explicit lewd sex leer stare staring yell shout scream swear swore insult
    mock belittl ridicul demean laugh jokes remark comments rumour rumor gossip exclud isolat singled
    targeted punish revenge demot fired sacked pressur forc threat harass bully bullied abus discrimin raci
    religio disab pregnan gay transgender accent slap shov grab punch hitting violen attack weapon hazard
    danger unsafe injur accident bleed collaps fumes leak chained blocked exposed faulty asbestos drunk
    illegal fraud steal stole theft brib corrupt fake faking forged forging falsif launder lying lies
    misconduct suicid pills smoke turban hijab headscarf autis dyslex adhd deaf blind wheelchair caste ethnic
    immigra queer lesbian""")


def wording_of(parsed: Parsed) -> set[str]:
    """Words, their stems, and pairs of words. All dates count as one word, and so do all leave types."""
    masks = dict.fromkeys(parsed.type_places, "<type>") | dict.fromkeys(_read_days(parsed), "<days>")
    masks |= dict.fromkeys(_references(parsed.message), "<request>")
    masked = (masks.get(place, word) for place, word in enumerate(parsed.message.texts))
    words = ["<start>", *(word for word, _ in groupby(masked) if len(word) > 1 or word.isalnum())]
    stems = (stem_of(word) for word in words if len(word) > 3 and word.isalpha())
    return {*words, *stems, *(f"{one} {other}" for one, other in pairwise(words))}


def stem_of(word: str) -> str:
    return f"{word[:4]}~"


def themes_of(parsed: Parsed) -> set[str]:
    """What it touches on, singly and in pairs."""
    words = parsed.message.texts
    runs = {words[n : n + length] for n in range(len(words)) for length in range(1, _LONGEST_PHRASE + 1)}
    themes = {theme for theme, listed in _THEMES.items() if not runs.isdisjoint(listed)}
    shown = {
        "leave": parsed.namings or _references(parsed.message),
        "trouble": speaks_of_trouble(parsed.message),
        "undoing": cues.takes_back(parsed.message),
        "days": _read_days(parsed),
        "question": cues.is_a_question(parsed.message),
    }
    themes |= {theme for theme, is_shown in shown.items() if is_shown}
    return {"any", *themes, *map(" & ".join, combinations(sorted(themes), 2))}


def may_be_a_concern(message: Message) -> bool:
    is_done_to_them = any(message.at(places.start - 1) not in _SERVING for places in message.find(["me"]))
    return is_done_to_them or speaks_of_trouble(message) or message.has_any(_THEMES["a person"])


def names_somebody_at_work(message: Message) -> bool:
    return message.has_any(_THEMES["somebody at work"])


def speaks_of_leave(parsed: Parsed) -> bool:
    message = parsed.message
    found = message.find_all(_THEMES["leave"] | _THEMES["request"])
    is_said = any(message.at(places.start - 1) not in _BEFORE_ANOTHER_OFF for places in found)
    return is_said or bool(parsed.namings or _references(message))


def speaks_of_trouble(message: Message) -> bool:
    is_polite = any(
        message.at(places.stop) in ("", ".", "!", "i", "i'll") for places in message.find(["afraid"])
    )
    is_about_leave = is_polite and message.has_any(_THEMES["leave"])  # "off sick, I'm afraid"
    return cues.has_stem(message, _TROUBLE - {"afraid"} if is_about_leave else _TROUBLE)


def _references(message: Message) -> list[int]:
    """Such as L-12."""
    return [place for place, word in enumerate(message.texts) if word[0] == "l" and word[-1].isdigit()]


def _read_days(parsed: Parsed) -> list[int]:
    return [place for mention in parsed.mentions if mention.rule != "unread" for place in mention.places]
