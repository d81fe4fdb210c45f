"""What each level of a skill costs in character points."""

from bisect import bisect_right
from decimal import Decimal
from typing import NamedTuple

from drillyard.systems.gurps.state import FOURTH, THIRD, GurpsDefinition

DIFFICULTIES = ("easy", "average", "hard", "very-hard")
FIRST_LEVEL = {  # Added to the attribute.
    THIRD: {"easy": -1, "average": -2, "hard": -3, "very-hard": -4},
    FOURTH: {"easy": 0, "average": -1, "hard": -2, "very-hard": -3},
}


class CostTable(NamedTuple):
    """Total points for the first level (step 0) and each one after it."""

    totals: tuple[Decimal, ...]
    then_each: int

    def cost(self, step: int) -> Decimal:
        last_listed = len(self.totals) - 1
        steps_beyond = max(0, step - last_listed)
        return self.totals[min(step, last_listed)] + steps_beyond * self.then_each

    def step(self, points: Decimal) -> int:
        """The highest step that these points buy, or -1."""
        in_table = bisect_right(self.totals, points) - 1
        beyond_table = max(0, int((points - self.totals[-1]) // self.then_each))
        return in_table + beyond_table


def _table(totals: str, *, then_each: int) -> CostTable:
    return CostTable(tuple(map(Decimal, totals.split())), then_each)


PHYSICAL = _table("0.5 1 2 4 8 16 24", then_each=8)
MENTAL = _table("0.5 1 2 4 6", then_each=2)
MENTAL_VERY_HARD = _table("0.5 1 2 4 8", then_each=4)
AVERAGE_MANEUVER = _table("0.5 1 2 4", then_each=2)
HARD_MANEUVER = _table("1 2 4", then_each=2)

FOURTH_EDITION = _table("1 2 4 8", then_each=4)
WILDCARD = _table("3 6 12 24", then_each=12)
AVERAGE_TECHNIQUE = _table("1", then_each=1)
HARD_TECHNIQUE = _table("2", then_each=1)


def cost_table(definition: GurpsDefinition) -> CostTable:
    is_hard = definition.difficulty == "hard"
    if definition.system == FOURTH:
        if definition.kind == "maneuver":
            return HARD_TECHNIQUE if is_hard else AVERAGE_TECHNIQUE
        return WILDCARD if definition.wildcard else FOURTH_EDITION
    if definition.kind == "maneuver":
        return HARD_MANEUVER if is_hard else AVERAGE_MANEUVER
    if definition.physical:
        return PHYSICAL
    return MENTAL_VERY_HARD if definition.difficulty == "very-hard" else MENTAL


def first_level(definition: GurpsDefinition, attribute: int) -> int:
    """The first level of anything but a maneuver, which starts from its default."""
    return attribute + FIRST_LEVEL[definition.system][definition.difficulty]
