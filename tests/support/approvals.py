"""The sweep and delegation, without the graph or Slack."""

import uuid
from datetime import date

from bot.slack.request_cards import standing
from graph.due import Watch
from graph.leave.actions import Chase
from graph.views import employee_view
from hrms.approvals.delegations import delegate
from hrms.leave import transitions
from hrms.leave.requests import request_by_id
from hrms.people.directory import person_by_id

NAMES = ["cleo", "hana", "mira", "eli", "tom", "noa"]  # each after their manager


def sweep(company, watch=None):
    """Without a watch, it is a process's first."""
    with company.record.open() as sitting:
        for request_id, action in (watch or Watch()).due(sitting):
            (transitions.chase if isinstance(action, Chase) else transitions.reassign)(sitting, request_id)
            transitions.book(sitting, request_id)


def holders(company, request, watch=None):
    """After a sweep."""
    sweep(company, watch)
    with company.record.open() as sitting:
        asked = request_by_id(sitting, request.id).asked
        return [person_by_id(sitting, one).email.partition("@")[0] for one in asked]


def shown_to_employee(company, request):
    with company.record.open() as sitting:
        return standing(employee_view(sitting, request.id))


def name_delegate(company, who, whom, first="2026-11-01", last="2026-11-30", key=None):
    people, period = map(company.id_of, (who, whom)), map(date.fromisoformat, (first, last))
    with company.record.open() as sitting:
        delegate(sitting, key or uuid.uuid4().hex, *people, *period)
