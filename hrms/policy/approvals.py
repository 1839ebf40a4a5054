"""The policy's `approvals`."""

from hrms.policy.values import Count, Section


class Approvals(Section):
    remind_after_working_days: Count | None = None
    escalate_after_working_days: Count | None = None
