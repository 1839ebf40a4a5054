"""A balance, and which parts of it lapse on a day of their own."""

from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

_NONE = Fraction(0)


@dataclass
class Pot:
    """The lots never add up to more than the balance, which is why a debt never lapses."""

    balance: Fraction = _NONE
    lots: dict[date, Fraction] = field(default_factory=dict)  # by the last day on which each can be taken

    @property
    def undated(self) -> Fraction:
        return self.balance - sum(self.lots.values())

    def add(self, amount: Fraction, last_day: date | None = None) -> None:
        """What is taken back comes from the undated days first."""
        self.balance += amount
        if last_day:
            self.lots[last_day] = self.lots.get(last_day, _NONE) + amount
        if self.lots and (short := -self.undated) > 0:
            self._draw(short, date.max)

    def spend(self, amount: Fraction, undated_lapse: date) -> None:
        """Whatever would lapse soonest goes first."""
        if self.lots:
            self._draw(amount, undated_lapse)
        self.add(-amount)

    def expire(self, day: date) -> Fraction:
        """As `day` begins. Returns what was lost."""
        lost = sum((self.lots.pop(last_day) for last_day in [*self.lots] if last_day < day), _NONE)
        self.balance -= lost
        return lost

    def carry_over(self, most: Fraction | None, last_day: date | None) -> Fraction:
        """Returns what was lost. Lots keep their own dates, and don't count towards `most`."""
        unused = max(self.undated, _NONE)
        carried = unused if most is None else min(unused, most)
        self.balance -= unused
        self.add(carried, last_day if carried else None)
        return unused - carried

    def _draw(self, amount: Fraction, up_to: date) -> None:
        for last_day in sorted(day for day in self.lots if day <= up_to):
            if self.lots[last_day] > amount:
                self.lots[last_day] -= amount
                return
            amount -= self.lots.pop(last_day)
