"""The ways in which a forecast training can end, or cease to be followed."""

from math import inf
from typing import Literal, NamedTuple

from drillyard.rules.method import Lesson, Obstacle
from drillyard.rules.model import Level

EndingKind = Literal[
    "finished",  # It reached its goal, or without one its last day.
    "missed",  # Its days ran out before its goal.
    "stuck",  # It cannot go on.
    "depends",  # A limit of work was reached while following someone else.
    "uncounted",  # A limit of work was reached otherwise.
]


class Ending(NamedTuple):
    """One end of the forecast training, with the level that it leaves and the reason."""

    kind: EndingKind
    level: Level | None = None
    rank: float = -inf  # Of the level.
    obstacle: Obstacle | None = None
    on: str | None = None  # The character on whom it depends.


UNCOUNTED = Ending("uncounted")


def ending_of(lesson: Lesson, kind: EndingKind, obstacle: Obstacle | None = None) -> Ending:
    level = lesson.system.level_in_play(lesson)
    rank = -inf if level is None else lesson.system.rank(lesson.world, level)
    return Ending(kind, level, rank, obstacle)
