"""Every way in which the rolls at the end of a leg can fall, and the position that each leaves."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from drillyard.campaign.day.step import days_served, goal_reached, resolve
from drillyard.campaign.day.rolling import NO_THROW
from drillyard.forecast.endings import UNCOUNTED, Ending, ending_of
from drillyard.forecast.legs import Leg, with_lessons
from drillyard.forecast.scene import Position, Scene, progress_of
from drillyard.rules.dice import odds, read_dice
from drillyard.rules.method import Lesson
from drillyard.rules.model import ZERO
from drillyard.rules.rolls import DueRoll

MOST_OUTCOMES = 5_000  # Of all the rolls of one day together.


class Result(NamedTuple):
    """What a roll can do to the lessons that it decides."""

    lessons: dict[int, Lesson]  # By their place in the cast.
    chance: float


def outcomes(scene: Scene, leg: Leg) -> Iterator[tuple[Position | Ending, float]]:
    """Where a leg leads, with the chance of each."""
    if isinstance(leg.reached, Ending):
        yield leg.reached, 1.0
        return
    results_by_roll = []
    for roll, decided in _distinct_rolls(leg):
        results_by_roll.append(_results(roll, decided))
        if prod(map(len, results_by_roll)) > MOST_OUTCOMES:
            yield UNCOUNTED, 1.0
            return
    for results in product(*results_by_roll):
        lessons = list(leg.lessons)
        chance = 1.0
        for result in results:
            chance *= result.chance
            for index, lesson in result.lessons.items():
                lessons[index] = lesson
        position = with_lessons(scene, leg.reached, lessons)
        yield _settled(scene, position, lessons), chance


def rollers(leg: Leg) -> frozenset[str]:
    """Those who throw dice at the end of a leg."""
    due = zip(leg.lessons, leg.rolls, strict=True)
    return frozenset(
        roll.roller for lesson, roll in due if lesson and roll and lesson.system.throws_dice(roll)
    )


def _distinct_rolls(leg: Leg) -> list[tuple[DueRoll, dict[int, Lesson]]]:
    """Each roll with the lessons that it decides. A teacher rolls once for a whole class."""
    found: dict[Hashable, tuple[DueRoll, dict[int, Lesson]]] = {}
    for index, roll in enumerate(leg.rolls):
        if roll and (lesson := leg.lessons[index]):
            key = roll.purpose, roll.roller, lesson.training.skill, roll.day
            _, decided = found.setdefault(key, (roll, {}))
            decided[index] = lesson
    return list(found.values())


def _results(first_roll: DueRoll, lessons: dict[int, Lesson]) -> list[Result]:
    """The results of a roll and of any that it leads to. Totals with the same effect are merged."""
    system = next(iter(lessons.values())).system
    merged: dict[Hashable, Result] = {}
    due = [(first_roll, Result(lessons, 1.0))]
    for roll, before in due:  # The list grows as it is read.
        totals = odds(read_dice(roll.dice)) if system.throws_dice(roll) else {NO_THROW.total: 1.0}
        for total, chance_of_total in totals.items():
            after = {}
            effects = []
            further = None
            for index, lesson in before.lessons.items():
                resolved = lesson.fork()
                further = resolve(resolved, roll, total)
                after[index] = resolved
                progress = resolved.training is lessons[index].training or progress_of(resolved.training)
                effects.append((resolved.skill, resolved.drill, progress))
            chance = before.chance * chance_of_total
            if further:
                due.append((further, Result(after, chance)))
                continue
            key = tuple(effects)
            if alike := merged.get(key):
                chance += alike.chance
            merged[key] = Result(after, chance)
    return list(merged.values())


def _settled(scene: Scene, position: Position, lessons: Sequence[Lesson | None]) -> Position | Ending:
    """The position without the trainings that are over, or the lead's ending if it is one of them."""
    trainings = list(position.trainings)
    for index, lesson in enumerate(lessons):
        if not lesson:
            continue
        reached = goal_reached(lesson)
        if not reached and len(lessons) > 1 and lesson.definition.defaults:
            # A level in another skill may have raised this one's default.
            lesson = lesson.fork()
            lesson.student = scene.person_at(position, scene.index_of[lesson.student.id])
            lesson.drill = lesson.student.drill
            reached = goal_reached(lesson)
        if not (reached or days_served(lesson)):
            continue
        if index == scene.lead:
            finished = reached or lesson.method.goal(lesson) is None
            return ending_of(lesson, "finished" if finished else "missed")
        trainings[index] = None
    position = Position(tuple(trainings), position.skills, position.conditions, position.rulings_used)
    return _without_idle_money(scene, position) if scene.payers else position


def _without_idle_money(scene: Scene, position: Position) -> Position:
    """Forget amounts that can make no more difference, so that they do not multiply the positions."""
    conditions = list(position.conditions)
    for index, paid_for in scene.payers.items():
        money = conditions[index].money
        if not any(position.trainings[place] for place in paid_for):
            money = None
        elif money is not None and money < 0 and not _may_gain(scene, position, index):
            money = ZERO
        conditions[index] = conditions[index]._replace(money=money)
    return position._replace(conditions=tuple(conditions))


def _may_gain(scene: Scene, position: Position, index: int) -> bool:
    person = scene.people[index]
    teaches = any(training and training.teacher == person.id for training in position.trainings)
    return teaches or person.wage > person.upkeep
