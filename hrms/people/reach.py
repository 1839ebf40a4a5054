"""Who can't be messaged, as Slack last said. Requests go round them."""

from hrms.record import Sitting


def unreachable(sitting: Sitting) -> dict[int, str]:
    """Each one's id, and why."""
    return {}
