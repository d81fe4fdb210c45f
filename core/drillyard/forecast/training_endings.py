"""The ways in which the main training can end, or cease to be followed."""

from math import inf
from typing import Literal, NamedTuple

from drillyard.rules.characters import Level
from drillyard.rules.method import Obstacle
from drillyard.rules.rule_inputs import Lesson
from drillyard.rules.ruleset import Ruleset

ConclusionKind = Literal[
    "finished",  # It reached its goal, or without one its last day, or its rule said that it was done.
    "missed",  # Its days ran out before its goal.
    "failed",  # Its rule said that it had failed.
    "stuck",  # It cannot go on.
    "blocked",  # It has waited for years, behind a training that has no end.
    "uncounted",  # A limit of work was reached.
]
NEVER: tuple[ConclusionKind, ...] = ("missed", "failed", "stuck")
BEYOND_A_LIMIT: tuple[ConclusionKind, ...] = ("blocked", "uncounted")


class Conclusion(NamedTuple):
    """One end of the main training, with the level that it leaves and the reason."""

    kind: ConclusionKind
    level: Level | None = None
    rank: float = -inf  # Of the level.
    obstacle: Obstacle | None = None
    even_alone: bool = False  # It would be stuck even if no other training took anyone's time.


UNCOUNTED = Conclusion("uncounted")


def conclusion_of(
    ruleset: Ruleset, lesson: Lesson, kind: ConclusionKind, obstacle: Obstacle | None = None
) -> Conclusion:
    """A conclusion at the level that the lesson has."""
    level = ruleset.level_in_play(lesson)
    if level is None:
        return Conclusion(kind, obstacle=obstacle)
    rank = ruleset.system_of(lesson.student).rank(ruleset.settings, level)
    return Conclusion(kind, level, rank, obstacle)
