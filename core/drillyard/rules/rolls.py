"""A roll as data. One that is due can be thrown now, saved for a player, or summed over."""

from collections.abc import Mapping
from typing import Literal

from drillyard.base.frozen import Frozen, replace

Result = Literal["critical success", "success", "failure", "critical failure"]
SUCCESSES: tuple[Result, ...] = ("critical success", "success")
CRITICALS: tuple[Result, ...] = ("critical success", "critical failure")
# under: at or under the modifiers' sum. over: with them added, reach `needs`. add: no pass or fail.
Reading = Literal["under", "over", "add"]


class Modifier(Frozen, frozen=True):
    """One named part of a roll's score."""

    value: int
    label: str
    ruled: bool = False  # The GM's ruling, which lasts one roll.


class DueRoll(Frozen, frozen=True):
    """A roll that the rules ask for."""

    purpose: str  # The method, or the rule of play, that says what a total does.
    roller: str
    subject: str  # The name of what is rolled for.
    dice: str
    modifiers: tuple[Modifier, ...]
    reading: Reading = "under"
    needs: int = 0
    facts: Mapping[str, int] = {}  # Whatever else the rule must remember from the day of the roll.
    reveals: str | None = None  # A teacher whose numbers the modifiers give away.
    is_plain: bool = False  # Not the system's check, so it passes or fails by its margin alone.
    for_class: bool = False  # A teacher makes it once for all whom they teach the subject today.
    hides_need: bool = False  # Even the total that it needs would give that teacher away.
    # The campaign fills in the rest.
    trainings: tuple[str, ...] = ()
    day: int = 0
    left: bool = False  # The GM went on without it.
    was_secret: bool = False  # It was thrown on its day, and revealed since.

    @property
    def score(self) -> int:
        return sum([modifier.value for modifier in self.modifiers])

    @property
    def target(self) -> int | None:
        """The total that the bare dice need, if the roll can pass or fail."""
        if self.reading == "add":
            return None
        return self.score if self.reading == "under" else self.needs - self.score

    @property
    def takes_rulings(self) -> bool:
        """A GM's modifier waits for the next roll that it can bear on."""
        return not (self.is_plain and self.reading == "add")

    def without(self, training: str) -> "DueRoll | None":
        """The roll once a training has left the queue. None if it decided no other."""
        if training not in self.trainings:
            return self
        others = tuple(each for each in self.trainings if each != training)
        return replace(self, trainings=others) if others else None

    def passes(self, total: int) -> bool:
        if self.reading == "under":
            return total <= self.score
        return total + self.score >= self.needs


class RollRecord(Frozen, frozen=True):
    """A roll that was made, as the log keeps it."""

    dice: str | None = None
    faces: tuple[int, ...] = ()
    total: int | None = None  # None if no dice were thrown.
    target: int | None = None
    result: Result | None = None
    modifiers: tuple[Modifier, ...] = ()
    reading: Reading = "under"
    reveals: str | None = None
    hides_need: bool = False
