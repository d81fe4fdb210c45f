"""What a forecast says."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from itertools import accumulate
from math import fsum, gcd
from operator import mul, sub
from typing import Literal, NamedTuple

from drillyard.forecast.legs import Ending
from drillyard.rules.model import Level

ROUNDING = 1e-12  # Sums of floats may fall this far short of an exact tie, such as one half.
IMPOSSIBLE = 1e-9


class Spread:
    """The result of one sum, counted from where its dice begin. It holds while the days before that pass."""

    def __init__(
        self, finish: Mapping[int, float], endings: Mapping[Ending, float], cost: float = 0, counted: int = 0
    ) -> None:
        """`finish` is in order of days, and `cost` is summed over it."""
        self.days, self.chances = array("l", finish), array("d", finish.values())
        self.by_then = array("d", accumulate(self.chances, initial=0.0))
        self.period = gcd(*map(sub, self.days[1:], self.days)) or 1
        self.endings = dict(endings)
        self.counted = counted  # The last day that the sum came to.
        reached = self.by_then[-1]
        self.mean_days = fsum(map(mul, self.days, self.chances)) / reached if reached else None
        self.mean_cost = cost / reached if reached else None


class Purse(NamedTuple):
    """The chance of a day, before the training ends, on which the student cannot pay all his fees."""

    runs_out: float
    complete: bool = True  # If not, the chance is at least that.


class Forecast(NamedTuple):
    spread: Spread
    lead_days: int = 0
    lead_cost: float = 0.0
    goal: Level | None = None
    purse: Purse | None = None  # None without a purse or a finish, or if it would give away a teacher.
    waits: bool = False  # It gets no hours tomorrow.
    # Why no sum was made. open: it has no end. hidden: the teacher's numbers are not this actor's to see.
    withheld: Literal["open", "hidden", "paused"] | None = None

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
            if ending.kind != "uncounted":
                levels[ending.level] = levels.get(ending.level, 0.0) + chance
        return levels

    def likeliest(self, *kinds: str) -> Ending | None:
        chances = {ending: p for ending, p in self.spread.endings.items() if ending.kind in kinds}
        return max(chances, key=chances.__getitem__, default=None)
