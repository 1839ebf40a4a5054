"""Whose view of things a receipt may have changed. It shows nobody anything, so it errs on the wide side."""

from hrms.people.directory import find_person, hr_team
from hrms.receipts import Receipt, receipts_of
from hrms.record import Sitting

_FOR_HR = ("ticket", "confided", "raised", "drifted")


def concerned_by(sitting: Sitting, receipt: Receipt) -> set[int]:
    today = sitting.now.date()
    history = receipts_of(sitting, receipt.request_id) if receipt.request_id else [receipt]
    ids = [receipt.person_id, receipt.actor_id, receipt.detail.get("delegate")]
    ids += [one for each in history for key in ("approvers", "recipients") for one in _listed(each, key)]
    if receipt.person_id and (person := find_person(sitting, receipt.person_id)):
        ids.append(person.terms_on(today).manager_id)
    if receipt.kind in _FOR_HR:
        ids += [person.id for person in hr_team(sitting, today)]
    return {one for one in ids if one}


def _listed(receipt: Receipt, key: str) -> list[int]:
    """Some receipts have a count under that name."""
    return ids if isinstance(ids := receipt.detail.get(key), list) else []
