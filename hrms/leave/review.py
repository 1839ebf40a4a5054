"""Whether a proposal may go ahead, and who must agree to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hrms.leave.breaches import Breach, balance_breaches, rule_breaches
from hrms.leave.checks import impossibilities, nothing_to_judge
from hrms.leave.cover import cover_problems
from hrms.leave.proposals import Proposal
from hrms.leave.runs import longest_run
from hrms.policy.leave_types import RuleName, Rules, Step
from hrms.record import Sitting


@dataclass(frozen=True)
class Objection:
    text: str
    refuses: bool = True  # otherwise it goes to the approver as an exception
    rule: str | None = None  # so that a form can show it on the right field


def rule_objections(sitting: Sitting, proposal: Proposal) -> list[Objection]:
    """Everything but the balance."""
    if fault := nothing_to_judge(proposal):
        return [Objection(fault)]
    if proposal.request.is_cancellation:
        return _under("smallest", _too_fine(proposal))
    return [
        *weighed(rule_breaches(sitting, proposal), proposal.rules),
        *map(Objection, impossibilities(proposal.account, proposal.request)),
        *_under("smallest", _too_fine(proposal)),
        *_under("reason", _unexplained(proposal)),
        *_under("cover", cover_problems(sitting, proposal)),
    ]


def balance_objections(proposal: Proposal) -> list[Objection]:
    """A low balance never blocks giving days back."""
    if nothing_to_judge(proposal) or proposal.request.is_cancellation:
        return []
    return weighed(balance_breaches(proposal.account, proposal.request), proposal.rules)


def weighed(breaches: Iterable[Breach], rules: Rules) -> list[Objection]:
    return [Objection(_cited(rule, text, rules), rule not in rules.flag, rule) for rule, text in breaches]


def exceptions_among(objections: Iterable[Objection], proposal: Proposal) -> list[str]:
    """Days that are taken over from a waiting request bring its exceptions with them."""
    exceptions, original = [one.text for one in objections if not one.refuses], proposal.original
    if original and original in proposal.superseded and proposal.added != proposal.worked:
        exceptions = [*original.exceptions, *exceptions]
    return list(dict.fromkeys(exceptions))


def steps_for(proposal: Proposal, exceptions: list[str]) -> list[Step]:
    """An exception, or giving back a day that has gone by, needs somebody's yes whatever the type."""
    rules = proposal.rules
    if exceptions or proposal.undoes_the_past:
        return rules.approval or ["manager"]
    if proposal.request.is_cancellation:
        return []
    most = 0 if proposal.request.open_ended else rules.no_approval_up_to_days  # its length is not known
    return [] if most and longest_run(proposal.account, proposal.request) <= most else rules.approval


def _under(rule: str, refusals: Iterable[str]) -> list[Objection]:
    return [Objection(text, rule=rule) for text in refusals]


def _cited(rule: RuleName, text: str, rules: Rules) -> str:
    return f"{text} Handbook: {rules.cite[rule]}" if rule in rules.cite else text


def _too_fine(proposal: Proposal) -> Iterator[str]:
    policy, leave_type = proposal.account.policy, proposal.wish.leave_type
    smallest = proposal.rules.smallest or ("hour" if policy.unit(leave_type) == "hours" else "half_day")
    before, shift_on = proposal.original.days if proposal.original else {}, proposal.account.calendar.shift_on
    new = {day: part for day, part in proposal.worked.items() if part != before.get(day)}
    parts = [part for day, part in new.items() if shift_on(day).share_of(part) != 1]
    if smallest == "day" and parts:
        yield f"{policy.label(leave_type)} is taken in whole days."
    elif smallest == "half_day" and any(isinstance(part, int) for part in parts):
        yield f"{policy.label(leave_type)} is taken in whole or half days, not in hours."


def _unexplained(proposal: Proposal) -> Iterator[str]:
    if proposal.rules.reason == "required" and not proposal.reason:
        yield f"{proposal.account.policy.label(proposal.wish.leave_type)} needs a reason."
