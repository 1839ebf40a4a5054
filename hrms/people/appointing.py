"""Making someone an admin from the command line, which is how a company that is locked out gets back in."""

from dataclasses import dataclass
from datetime import date

from hrms import receipts
from hrms.calendars.work_calendar import today_for
from hrms.errors import RecordError
from hrms.people.directory import person_by_email
from hrms.people.person import Person, Role
from hrms.policy.schema import Policy
from hrms.policy.versions import lock_imports, policy_history
from hrms.record import Sitting
from hrms.sheets.exporting import Export
from hrms.sheets.importing import import_sheet
from hrms.sheets.writing import as_csv
from hrms.wording import listed


@dataclass(frozen=True)
class Appointment:
    before: Person | None
    after: Person
    batch: int | None  # None if nothing had to change


def appoint(
    sitting: Sitting, email: str, role: Role, name: str | None = None, location: str | None = None
) -> Appointment:
    """An import of one row, so it can be undone like any other. `name` and `location` are for someone new."""
    version = policy_history(sitting).latest
    lock_imports(sitting)
    row: dict[str, str | date | None] = {"email": email, "role": role}
    if (before := person_by_email(sitting, email)) is None:
        row |= _newcomer(sitting, version.policy, name or _name_in(email), location)
    elif name or location:
        raise RecordError(f"{email} is on record already. To change their name or location, import them.")
    elif before.has_left_by(today_for(before, version.policy, sitting.now)):
        row["end_date"] = None
    summary = import_sheet(sitting, "people", as_csv(Export("people", [*row], [(*row.values(),)])))
    after = person_by_email(sitting, email)
    assert after
    if summary.batch:
        receipts.issue(
            sitting,
            "appointed",
            policy_version=version.number,
            person_id=after.id,
            role=role,
            batch=summary.batch,
        )
    return Appointment(before, after, summary.batch)


def _newcomer(
    sitting: Sitting, policy: Policy, name: str, location: str | None
) -> dict[str, str | date | None]:
    known = list(policy.locations)
    if (location := location or known[0]) not in known:
        raise RecordError(f"The policy has no location {location}. Choose {listed(known, 'or')}.")
    # It must have begun on the company's calendar and on their own.
    today = min(sitting.now.astimezone(zone).date() for zone in (policy.zone, policy.zone_at(location)))
    return {"name": name, "location": location, "start_date": today}


def _name_in(email: str) -> str:
    return email.partition("@")[0].replace(".", " ").replace("_", " ").title().strip() or email
