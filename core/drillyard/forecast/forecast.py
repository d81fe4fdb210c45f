"""What a forecast says."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from itertools import accumulate
from math import fsum, gcd
from operator import mul, sub
from typing import Literal, NamedTuple

from drillyard.forecast.endings import Ending
from drillyard.rules.model import Level

ROUNDING = 1e-12  # Sums of floats may fall this far short of an exact tie, such as one half.
IMPOSSIBLE = 1e-9


class Spread:
    """The result of one sum, counted from where its dice begin. It holds while the days before that pass."""

    def __init__(
        self,
        finish: Mapping[int, float],
        endings: Mapping[Ending, float],
        cost: float = 0,
        counted: int = 0,
        rollers: frozenset[str] = frozenset(),
    ) -> None:
        """`finish` is in order of days, and `cost` is summed over it."""
        self.days = array("l", finish)
        self.chances = array("d", finish.values())
        self.by_then = array("d", accumulate(self.chances, initial=0.0))
        self.period = gcd(*map(sub, self.days[1:], self.days)) or 1
        self.endings = dict(endings)
        self.counted = counted  # The last day that the sum came to.
        self.rollers = rollers  # Everyone whose dice it summed.
        left = fsum([chance for ending, chance in endings.items() if ending.kind in ("depends", "uncounted")])
        self.complete = left < IMPOSSIBLE  # The sum did not stop at a limit.
        reached = self.by_then[-1]
        self.mean_days = fsum(map(mul, self.days, self.chances)) / reached if reached else None
        self.mean_cost = cost / reached if reached else None


class Purse(NamedTuple):
    """The chance that the training stalls, before it ends, because the student cannot pay its fee."""

    runs_out: float
    complete: bool = True  # If not, the chance is at least that.
    ends_in: int | None = None  # The days until it stalls, if that is certain.
    rollers: frozenset[str] = frozenset()  # Everyone whose dice were summed.

    def later_by(self, days: int) -> "Purse":
        """The same, counted from so many days earlier."""
        return self if self.ends_in is None else self._replace(ends_in=self.ends_in + days)


class Forecast(NamedTuple):
    """When a training ends if its own fees are paid, and whether they can be."""

    spread: Spread
    lead_days: int = 0
    lead_cost: float = 0.0
    goal: Level | None = None
    purse: Purse | None = None  # None without a purse or a finish.
    waits: bool = False  # It gets no hours tomorrow.
    may_be_late: bool = False  # A roll that bears on it waits for a player, or will.
    other_rollers: tuple[str, ...] = ()  # Those besides the student whose dice bear on it.
    # Why no sum was made. open: it has no end. hidden: it rests on someone whom this actor may not see.
    withheld: Literal["open", "paused", "hidden teacher", "hidden student"] | None = None

    @property
    def has_one_day(self) -> bool:
        """Whether every way that the dice can fall finishes it on the same day."""
        return len(self.spread.days) == 1 and self.unfinished < IMPOSSIBLE

    @property
    def is_certain(self) -> bool:
        """Whether it ends on that one day when the campaign is just advanced."""
        paid = self.purse is None or (self.purse.complete and not self.purse.runs_out)
        return self.has_one_day and paid and not self.may_be_late

    @property
    def money_ends_first(self) -> bool:
        """Whether it is sure to stall for want of its fee."""
        return self.purse is not None and self.purse.runs_out > 1 - IMPOSSIBLE

    @property
    def finish(self) -> list[tuple[int, float]]:
        """Days from today, and the chance of finishing on each."""
        spread = self.spread
        return [(self.lead_days + day, p) for day, p in zip(spread.days, spread.chances, strict=True)]

    def chance_of(self, *kinds: str) -> float:
        return min(1.0, fsum([p for ending, p in self.spread.endings.items() if ending.kind in kinds]))

    @property
    def unfinished(self) -> float:
        return self.chance_of("missed", "stuck", "depends", "uncounted")

    @property
    def never(self) -> float:
        return self.chance_of("missed", "stuck")

    @property
    def mean_days(self) -> float | None:
        return None if self.spread.mean_days is None else self.lead_days + self.spread.mean_days

    @property
    def mean_cost(self) -> float | None:
        return None if self.spread.mean_cost is None else self.lead_cost + self.spread.mean_cost

    @property
    def median_days(self) -> int | None:
        return self.percentile(0.5)

    @property
    def p90_days(self) -> int | None:
        return self.percentile(0.9)

    def percentile(self, chance: float) -> int | None:
        """The first day by which the whole chance is at least this high."""
        index = bisect_left(self.spread.by_then, chance - ROUNDING, 1) - 1
        return self.lead_days + self.spread.days[index] if index < len(self.spread.days) else None

    def by(self, days: int) -> float:
        """The chance of having finished within so many days."""
        return min(1.0, self.spread.by_then[bisect_right(self.spread.days, days - self.lead_days)])

    @property
    def counted_days(self) -> int:
        return self.lead_days + self.spread.counted

    @property
    def levels(self) -> dict[Level | None, float]:
        """The chance of each level at which it ends or comes to a stand, lowest first."""
        levels: dict[Level | None, float] = {}
        for ending, chance in sorted(self.spread.endings.items(), key=lambda each: each[0].rank):
            if ending.kind not in ("depends", "uncounted"):
                levels[ending.level] = levels.get(ending.level, 0.0) + chance
        return levels

    def likeliest(self, *kinds: str) -> Ending | None:
        chances = {ending: p for ending, p in self.spread.endings.items() if ending.kind in kinds}
        return max(chances, key=chances.__getitem__, default=None)
