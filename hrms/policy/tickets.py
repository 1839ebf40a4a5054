"""The policy's `tickets`."""

from hrms.policy.values import Channel, Section


class Tickets(Section):
    channel: Channel | None = None
