"""The policy's `whos_out`."""

from hrms.policy.values import Section


class WhosOut(Section):
    pass
