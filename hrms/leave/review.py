"""Whether a proposal may go ahead, and who must agree to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hrms.leave.breaches import Breach, balance_breaches, rule_breaches
from hrms.leave.checks import impossibilities, nothing_to_judge
from hrms.leave.proposals import Proposal
from hrms.leave.runs import longest_run
from hrms.policy.leave_types import Rules, Step
from hrms.record import Sitting


@dataclass(frozen=True)
class Objection:
    text: str
    refuses: bool = True  # otherwise it goes to the approver as an exception


def rule_objections(sitting: Sitting, proposal: Proposal) -> list[Objection]:
    """Everything but the balance."""
    if fault := nothing_to_judge(proposal):
        return [Objection(fault)]
    if proposal.request.is_cancellation:
        return [*map(Objection, _too_fine(proposal))]
    return [
        *weighed(rule_breaches(sitting, proposal), proposal.rules),
        *map(Objection, (*impossibilities(proposal.account, proposal.request), *_too_fine(proposal))),
        *map(Objection, _unexplained(proposal)),
    ]


def balance_objections(proposal: Proposal) -> list[Objection]:
    """A low balance never blocks giving days back."""
    if nothing_to_judge(proposal) or proposal.request.is_cancellation:
        return []
    return weighed(balance_breaches(proposal.account, proposal.request), proposal.rules)


def weighed(breaches: Iterable[Breach], rules: Rules) -> list[Objection]:
    return [
        Objection(
            f"{text} Handbook: {rules.cite[rule]}" if rule in rules.cite else text, rule not in rules.flag
        )
        for rule, text in breaches
    ]


def exceptions_among(objections: Iterable[Objection], proposal: Proposal) -> list[str]:
    """Days that are taken over from a waiting request bring its exceptions with them."""
    inherits = proposal.purpose == "change" and proposal.added != proposal.worked
    inherited = [
        text
        for one in proposal.superseded
        if inherits and one == proposal.original
        for text in one.exceptions
    ]
    return list(dict.fromkeys([*inherited, *(one.text for one in objections if not one.refuses)]))


def steps_for(proposal: Proposal, exceptions: list[str]) -> list[Step]:
    """An exception, or giving back a day that has gone by, needs somebody's yes whatever the type."""
    rules, original = proposal.rules, proposal.original
    was_booked = original is not None and original.status == "approved" and proposal.purpose != "return"
    if exceptions or (
        was_booked and min(proposal.given_up, default=proposal.account.today) < proposal.account.today
    ):
        return rules.approval or ["manager"]
    if proposal.request.is_cancellation:
        return []
    is_short = (
        rules.no_approval_up_to_days
        and longest_run(proposal.account, proposal.request) <= rules.no_approval_up_to_days
    )
    return [] if is_short else rules.approval


def _too_fine(proposal: Proposal) -> Iterator[str]:
    policy, leave_type = proposal.account.policy, proposal.wish.leave_type
    smallest = proposal.rules.smallest or ("hour" if policy.unit(leave_type) == "hours" else "half_day")
    before = proposal.original.days if proposal.original else {}
    parts = {part for day, part in proposal.worked.items() if part != before.get(day)}
    if smallest == "day" and parts - {"full"}:
        yield f"{policy.label(leave_type)} is taken in whole days."
    elif smallest == "half_day" and parts - {"full", "am", "pm"}:
        yield f"{policy.label(leave_type)} is taken in whole or half days, not in hours."


def _unexplained(proposal: Proposal) -> Iterator[str]:
    if proposal.rules.reason == "required" and not proposal.wish.reason:
        yield f"{proposal.account.policy.label(proposal.wish.leave_type)} needs a reason."
