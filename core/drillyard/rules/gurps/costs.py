"""What each level of a skill costs in character points."""

from bisect import bisect_right
from decimal import Decimal
from typing import NamedTuple

from drillyard.rules.model import Definition

DIFFICULTIES = ("easy", "average", "hard", "very-hard")
FIRST_LEVEL = {  # Added to the attribute.
    "gurps3": {"easy": -1, "average": -2, "hard": -3, "very-hard": -4},
    "gurps4": {"easy": 0, "average": -1, "hard": -2, "very-hard": -3},
}


class CostTable(NamedTuple):
    """Total points for the first level (step 0) and each one after it."""

    totals: tuple[Decimal, ...]
    then_each: int

    def cost(self, step: int) -> Decimal:
        last = len(self.totals) - 1
        return self.totals[min(step, last)] + max(0, step - last) * self.then_each

    def step(self, points: Decimal) -> int:
        """The highest step that these points buy, or -1."""
        in_table = bisect_right(self.totals, points) - 1
        beyond_table = max(0, int((points - self.totals[-1]) // self.then_each))
        return in_table + beyond_table


def table(totals: str, then_each: int) -> CostTable:
    return CostTable(tuple(map(Decimal, totals.split())), then_each)


PHYSICAL = table("0.5 1 2 4 8 16 24", 8)
MENTAL = table("0.5 1 2 4 6", 2)
MENTAL_VERY_HARD = table("0.5 1 2 4 8", 4)
AVERAGE_MANEUVER = table("0.5 1 2 4", 2)
HARD_MANEUVER = table("1 2 4", 2)

FOURTH_EDITION = table("1 2 4 8", 4)
WILDCARD = table("3 6 12 24", 12)
AVERAGE_TECHNIQUE = table("1", 1)
HARD_TECHNIQUE = table("2", 1)


def cost_table(definition: Definition) -> CostTable:
    hard = definition.difficulty == "hard"
    if definition.system == "gurps4":
        if definition.kind == "maneuver":
            return HARD_TECHNIQUE if hard else AVERAGE_TECHNIQUE
        return WILDCARD if definition.wildcard else FOURTH_EDITION
    if definition.kind == "maneuver":
        return HARD_MANEUVER if hard else AVERAGE_MANEUVER
    if definition.physical:
        return PHYSICAL
    return MENTAL_VERY_HARD if definition.difficulty == "very-hard" else MENTAL


def first_level(definition: Definition, attribute: int) -> int:
    """The first level of anything but a maneuver, which starts from its default."""
    return attribute + FIRST_LEVEL[definition.system][definition.difficulty]
