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

    def add(self, amount: Fraction, last_day: date | None = None) -> None:
        """What is taken back comes from the undated days first."""
        self.balance += amount
        if last_day:
            self.lots[last_day] = self.lots.get(last_day, _NONE) + amount
        if self.lots and (undated := self._undated) < 0:
            self.draw(-undated, date.max)

    def draw(self, amount: Fraction, up_to: date) -> None:
        """Uses up the lots that lapse by that day, the soonest first. The balance stays as it is."""
        for last_day in sorted(day for day in self.lots if day <= up_to):
            if self.lots[last_day] > amount:
                self.lots[last_day] -= amount
                return
            amount -= self.lots.pop(last_day)

    def expire(self, day: date) -> Fraction:
        """As `day` begins. Returns the change."""
        change = _NONE
        for last_day in [last_day for last_day in self.lots if last_day < day]:
            change -= self.lots.pop(last_day)
        self.balance += change
        return change

    def carry_over(self, most: Fraction | None, last_day: date | None) -> Fraction:
        """Returns the change. Lots keep their own dates, and don't count towards `most`."""
        if (unused := self._undated) <= 0:
            return _NONE
        carried = unused if most is None else min(unused, most)
        if last_day and carried:
            self.lots[last_day] = self.lots.get(last_day, _NONE) + carried
        change = carried - unused
        self.balance += change
        return change

    @property
    def _undated(self) -> Fraction:
        undated = self.balance
        for lot in self.lots.values():
            undated -= lot
        return undated
