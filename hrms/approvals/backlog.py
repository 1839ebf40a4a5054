"""How many requests are stuck, for a page that must be quick."""

from sqlalchemy import select

from hrms.approvals.stuck import count_stuck
from hrms.record import Sitting
from hrms.tables import requests

_MOST_COUNTED = 2000  # pending requests: counting the stuck ones reads each
_PENDING = select(requests.c.number).where(requests.c.status == "pending")


def stuck_at_a_glance(sitting: Sitting) -> int | None:
    """None if too many are pending to tell."""
    return None if sitting.db.scalar(_PENDING.offset(_MOST_COUNTED).limit(1)) else count_stuck(sitting)
