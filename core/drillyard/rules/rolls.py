"""A roll that is due, as data: it can be thrown now, saved for a player, or summed over."""

from typing import Literal

from drillyard.rules.dice import read_dice
from drillyard.rules.model import Modifier, Value

Outcome = Literal["critical success", "success", "failure", "critical failure"]
SUCCESSES = ("critical success", "success")


class DueRoll(Value, frozen=True):
    purpose: str  # The method, or the rule of play, that says what a total does.
    roller: str
    skill: str  # The name of the skill that is rolled for.
    dice: str
    modifiers: tuple[Modifier, ...]
    # under: at or under the modifiers' sum. over: with them added, reach `needs`. add: no pass or fail.
    reading: Literal["under", "over", "add"] = "under"
    needs: int = 0
    facts: dict[str, int] = {}  # Whatever else the rule must remember from the day of the roll.
    reveals: str | None = None  # A teacher whose numbers the modifiers give away.
    # The campaign fills in the rest.
    trainings: tuple[str, ...] = ()
    day: int = 0
    left: bool = False  # The GM went on without it.

    @property
    def score(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)

    @property
    def target(self) -> int | None:
        if self.reading == "add":
            return None
        return self.score if self.reading == "under" else self.needs - self.score

    def passes(self, total: int) -> bool:
        return total <= self.score if self.reading == "under" else total + self.score >= self.needs

    def need(self) -> str:
        target = self.target
        if target is None:
            return f"scores the dice {self.score:+}"
        if self.reading == "under":
            return f"needs {target}"
        return f"needs {target:+} or more" if read_dice(self.dice).fudge else f"needs {target} or more"

    def explain(self) -> str:
        """Each modifier by name, and what they come to."""
        parts = [f"{modifier.label} {modifier.value:+}" for modifier in self.modifiers]
        if self.reading == "under":
            parts[0] = f"{self.modifiers[0].label} {self.modifiers[0].value}"
        return f"{', '.join(parts)}: {self.need()}" if parts else f"{self.dice} {self.need()}"
