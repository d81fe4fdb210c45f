"""The steps in a training's life that play, previews and forecasts all take."""

from typing import NamedTuple

from msgspec.structs import replace

from drillyard.rules.dice import odds, read_dice
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson
from drillyard.rules.rolls import SUCCESSES, DueRoll
from drillyard.rules.system import System


class NextRoll(NamedTuple):
    in_days: int
    roll: DueRoll


def stride(lesson: Lesson) -> int:
    """The days that can be served in one go, within the training's own limit."""
    training, days = lesson.training, lesson.method.stride(lesson)
    return days if training.days is None else max(1, min(days, training.days - training.days_done))


def serve(lesson: Lesson, days: int = 1) -> DueRoll | None:
    """Work for at most a stride, and return the roll that is then due."""
    roll = lesson.method.work(lesson, days)
    lesson.change_training(days_done=lesson.training.days_done + days)
    return roll and with_rulings(lesson, roll)


def with_rulings(learner: Learner, roll: DueRoll) -> DueRoll:
    """Add the GM's modifiers for the roller's next roll in this skill, using up the student's own."""
    if isinstance(learner, Lesson) and learner.teacher and roll.roller == learner.teacher.id:
        rulings = learner.teacher.skill(roll.skill).rulings
    elif rulings := learner.skill.rulings:
        learner.change_skill(rulings=())
    return replace(roll, modifiers=roll.modifiers + rulings) if rulings else roll


def resolve(learner: Learner, roll: DueRoll, total: int) -> DueRoll | None:
    """Apply a total, and return the further roll that it leads to."""
    if isinstance(learner, Lesson):
        further = learner.method.resolve(learner, roll, total)
    else:
        further = learner.system.play_rules[roll.purpose].resolve(learner, roll, total)
    return further and replace(further, modifiers=tuple(m for m in further.modifiers if not m.ruled))


def goal_reached(lesson: Lesson) -> bool:
    goal = lesson.method.goal(lesson)
    return goal is not None and lesson.has_reached(goal)


def days_served(lesson: Lesson) -> bool:
    return lesson.training.days is not None and lesson.training.days_done >= lesson.training.days


def next_roll(lesson: Lesson) -> NextRoll | None:
    """The roll that working on from here would bring, if the training lasts that long."""
    lesson, days = lesson.fork(), 0
    while lesson.method.rolls_ahead(lesson) and not days_served(lesson):
        days += (step := stride(lesson))
        if roll := serve(lesson, step):
            return NextRoll(days, roll)
    return None


def chance_of_success(system: System, roll: DueRoll) -> float | None:
    """None for a roll that has no pass or fail."""
    if roll.target is None:
        return None
    return sum(p for total, p in odds(read_dice(roll.dice)).items() if system.judge(roll, total) in SUCCESSES)
