"""An employee as the handbook sees them."""

from handbook.audience import Asker, Role
from hrms.leave.account import Account
from hrms.people.directory import team_of
from hrms.record import Sitting


def asker_for(sitting: Sitting, account: Account) -> Asker:
    person, today = account.person, account.today
    roles: set[Role] = {person.role} if person.role else set()
    team = team_of(sitting, person.id)
    if any(one.terms_on(today).manager_id == person.id and not one.has_left_by(today) for one in team):
        roles.add("manager")
    terms = person.terms_on(today)
    return Asker(today, terms.location, terms.group, frozenset(roles))
