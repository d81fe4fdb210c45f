"""Success rolls: 3d6, at or under a target."""

from drillyard.rules.rolls import DueRoll, Modifier, Result
from drillyard.systems.gurps.state import GurpsLearner

DICE = "3d6"
LOWEST_TARGET = 3  # Below it, no dice are rolled.


def success_roll(
    purpose: str, roller: GurpsLearner, *modifiers: Modifier, reveals: str | None = None, **facts: int
) -> DueRoll:
    return DueRoll(
        purpose, roller.student.id, roller.subject.name, DICE, modifiers, facts=facts, reveals=reveals
    )


def result_of(target: int, total: int) -> Result:
    if target < LOWEST_TARGET:
        return "failure"
    if total <= 4 or (total == 5 and target >= 15) or (total == 6 and target >= 16):
        return "critical success"
    if total == 18 or (total == 17 and target <= 15) or total >= target + 10:
        return "critical failure"
    return "success" if total <= target and total != 17 else "failure"


def margin(target: int, total: int) -> int:
    return max(0, target - total)
