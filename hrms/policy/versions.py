"""The policy as it stood on each day. A version is never changed: a later one takes over."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from sqlalchemy import func, select, update

from hrms.errors import RecordError
from hrms.policy.leave_types import Rules
from hrms.policy.parsing import parse_policy
from hrms.policy.schema import Policy
from hrms.record import Sitting
from hrms.tables import policy_versions

_EVERY_VERSION = select(policy_versions).order_by(policy_versions.c.id)


@dataclass(frozen=True)
class Version:
    number: int
    effective_from: date
    recorded_at: datetime
    text: str

    @cached_property
    def policy(self) -> Policy:
        return parse_policy(self.text, stored=True)


@dataclass(frozen=True)
class PolicyHistory:
    versions: tuple[Version, ...]  # those still in force on some day, in date order

    @property
    def latest(self) -> Version:
        return self.versions[-1]

    @property
    def current(self) -> Policy:
        """For names, units and calendars. Rules go by the day, since this one may not have begun."""
        return self.latest.policy

    def company_today(self, now: datetime) -> date:
        return now.astimezone(self.current.zone).date()

    def version_on(self, day: date) -> Version:
        return next(version for version in reversed(self.versions) if version.effective_from <= day)

    def on(self, day: date) -> Policy:
        return self.version_on(day).policy

    @cached_property
    def types_that_stop_accrual(self) -> frozenset[str]:
        return frozenset(key for key, rules in self._every_rule() if rules.stops_accrual)

    @cached_property
    def types_with_excess(self) -> frozenset[str]:
        return frozenset(key for key, rules in self._every_rule() if rules.excess_to)

    def _every_rule(self) -> Iterator[tuple[str, Rules]]:
        for version in self.versions:
            for key, kind in version.policy.leave_types.items():
                yield from ((key, rules) for rules in (kind, *kind.overrides))


def every_version(sitting: Sitting) -> list[Version]:
    """Also those that a later one has displaced."""
    rows = sitting.db.execute(_EVERY_VERSION)
    return [Version(row.id, row.effective_from or date.min, row.recorded_at, row.text) for row in rows]


def text_of(sitting: Sitting, number: int) -> str:
    for version in every_version(sitting):
        if version.number == number:
            return version.text
    raise RecordError(f"There is no version {number} of the policy. `hrdesk policy list` names them.")


def find_history(sitting: Sitting) -> PolicyHistory | None:
    versions: list[Version] = []
    for version in every_version(sitting):
        versions = [*(kept for kept in versions if kept.effective_from < version.effective_from), version]
    return PolicyHistory(tuple(versions)) if versions else None


def policy_history(sitting: Sitting) -> PolicyHistory:
    if history := find_history(sitting):
        return history
    raise RecordError("There is no leave policy yet. Run `hrdesk policy apply policy.yaml` first.")


def lock_imports(sitting: Sitting) -> None:
    """Two imports at once could each pass and together make a duplicate or a cycle.

    So could an import and a policy that drops a location, so applying a policy takes it too.
    Any row that always exists will do as the lock, and an update that changes nothing takes it.
    """
    first = policy_versions.c.id == select(func.min(policy_versions.c.id)).scalar_subquery()
    sitting.db.execute(update(policy_versions).where(first).values(text=policy_versions.c.text))
