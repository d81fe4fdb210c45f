"""Success rolls."""

from drillyard.rules.model import Modifier
from drillyard.rules.rolls import DueRoll, Outcome

LOWEST_TARGET = 3  # Below it, no dice are rolled.


def success_roll(
    purpose: str, roller: str, skill: str, *modifiers: Modifier, reveals: str | None = None, **facts: int
) -> DueRoll:
    return DueRoll(purpose, roller, skill, "3d6", modifiers, facts=facts, reveals=reveals)


def outcome(target: int, total: int) -> Outcome:
    if target < LOWEST_TARGET:
        return "failure"
    if total <= 4 or (total == 5 and target >= 15) or (total == 6 and target >= 16):
        return "critical success"
    if total == 18 or (total == 17 and target <= 15) or total >= target + 10:
        return "critical failure"
    return "success" if total <= target and total != 17 else "failure"


def margin(target: int, total: int) -> int:
    return max(0, target - total)
