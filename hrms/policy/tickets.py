"""The policy's `tickets`."""

from hrms.policy.values import Channel, Count, Section


class Tickets(Section):
    channel: Channel | None = None
    chase_after_working_days: Count = 2  # 0: never
