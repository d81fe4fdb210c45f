"""Playing a scene forward: a leg of like days, and then every way in which its rolls can fall."""

from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from itertools import product
from math import inf, prod
from typing import Literal, NamedTuple

from msgspec.json import encode

from drillyard.campaign.lessons import days_served, goal_reached, resolve, serve, stride
from drillyard.campaign.rolling import NO_THROW
from drillyard.campaign.schedule import Slot, wage_of
from drillyard.forecast.scene import Position, Scene, progress_of
from drillyard.rules.dice import odds, read_dice
from drillyard.rules.method import Lesson, Obstacle
from drillyard.rules.model import ZERO, Level
from drillyard.rules.rolls import DueRoll

MOST_OUTCOMES = 5_000  # Of all the rolls of one day together.


# finished: its goal, or without one its last day. missed: its days ran out. stuck: it cannot go on.
# depends: it waits for another student. uncounted: a limit of work was reached.
EndingKind = Literal["finished", "missed", "stuck", "depends", "uncounted"]


class Ending(NamedTuple):
    kind: EndingKind
    level: Level | None = None
    rank: float = -inf  # Of the level.
    obstacle: Obstacle | None = None
    on: str | None = None  # The character on whom it depends.


UNCOUNTED = Ending("uncounted")


def ending_of(
    lesson: Lesson, kind: EndingKind, obstacle: Obstacle | None = None, on: str | None = None
) -> Ending:
    level = lesson.system.level_in_play(lesson)
    return Ending(
        kind, level, -inf if level is None else lesson.system.rank(lesson.world, level), obstacle, on
    )


class Money(NamedTuple):
    """For each day of a leg."""

    fee: Decimal = ZERO  # The forecast training's own.
    all_fees: Decimal = ZERO
    income: Decimal = ZERO  # Wage less upkeep.


class Leg(NamedTuple):
    days: int
    money: Money
    reached: Position | Ending  # Before the rolls.
    lessons: Sequence[Lesson | None] = ()
    rolls: Sequence[DueRoll | None] = ()

    def key(self) -> Hashable:
        """The same from whichever of its days the leg is entered."""
        return self.reached if isinstance(self.reached, Ending) else (self.reached.key(), encode(self.rolls))


def first_leg(scene: Scene) -> Leg:
    """Rolls that wait for a player are taken to be answered today."""
    if any(slot.state == "pending" for slot in scene.cast):
        lessons = [slot.lesson for slot in scene.cast]
        waiting = {training: roll for roll in scene.state.waiting for training in roll.trainings}
        return Leg(0, Money(), scene.start, lessons, [waiting.get(each.training.id) for each in lessons])
    unpaid = any(slot.short_of_money for slot in scene.cast)
    return _work(scene, scene.start, scene.plan(scene.start) if unpaid else scene.cast)


def leg_from(scene: Scene, position: Position) -> Leg:
    return _work(scene, position, scene.plan(position))


def _work(scene: Scene, position: Position, slots: Sequence[Slot | None]) -> Leg:
    lead = slots[scene.lead]
    assert lead
    spans = [stride(slot.lesson) for slot in slots if slot and slot.state == "active"]
    spans += filter(None, position.statuses_left)
    if not spans or lead.state == "paused":
        return Leg(0, Money(), _standstill(scene, position, slots))
    days, fees, used = min(spans), ZERO, position.rulings_used
    lessons, rolls = list[Lesson | None](), list[DueRoll | None]()
    for slot in slots:
        lesson, roll = slot and slot.lesson.fork(), None
        if slot and lesson and slot.state == "active":
            roll, fees = serve(lesson, days), fees + slot.fee
            if roll and roll.roller != lesson.student.id:
                used |= {(roll.roller, lesson.training.skill)}
        elif slot and lesson and slot.state != "paused":
            for _ in range(min(days, lesson.method.days_to_interruption(lesson) or 0)):
                lesson.method.idle(lesson)
        lessons.append(lesson)
        rolls.append(roll)
    left = tuple([each and each - days for each in position.statuses_left])
    student = lead.lesson.student
    money = Money(lead.fee if lead.state == "active" else ZERO, fees, wage_of(student) - student.upkeep)
    position = Position(position.trainings, position.skills, position.drill, left, used)
    return Leg(days, money, _kept(position, lessons), lessons, rolls)


def _standstill(scene: Scene, position: Position, slots: Sequence[Slot | None]) -> Ending:
    lead = slots[scene.lead]
    assert lead
    if lead.state == "waiting" and lead.obstacle and scene.bystanders:
        alone = scene.plan(position, alone=True)
        if any(slot and slot.state == "active" for slot in alone):
            ahead = (each.student.id for each in scene.bystanders if each.training.id == lead.obstacle.behind)
            return ending_of(lead.lesson, "depends", lead.obstacle, next(ahead, lead.lesson.training.teacher))
    return ending_of(lead.lesson, "stuck", lead.obstacle)


def _kept(position: Position, lessons: Sequence[Lesson | None]) -> Position:
    trainings, skills, drill = [], list(position.skills), position.drill
    for index, lesson in enumerate(lessons):
        trainings.append(lesson.training if lesson else None)
        if lesson:
            skills[index] = lesson.skill
            drill = drill if lesson.drill == lesson.student.drill else lesson.drill
    return Position(tuple(trainings), tuple(skills), drill, position.statuses_left, position.rulings_used)


def outcomes(scene: Scene, leg: Leg) -> Iterator[tuple[Position | Ending, float]]:
    """Where a leg leads, with the chance of each."""
    if isinstance(leg.reached, Ending):
        yield leg.reached, 1.0
        return
    each: list[Sequence[tuple[Lesson | None, float]]] = [
        _every_total(lesson, roll) if lesson and roll else [(lesson, 1.0)]
        for lesson, roll in zip(leg.lessons, leg.rolls, strict=True)
    ]
    if prod(map(len, each)) > MOST_OUTCOMES:
        yield UNCOUNTED, 1.0
        return
    for fallen in product(*each):
        lessons, chances = zip(*fallen, strict=True)
        yield _settled(scene, _kept(leg.reached, lessons), lessons), prod(chances)


def _every_total(lesson: Lesson, roll: DueRoll) -> list[tuple[Lesson, float]]:
    merged: dict[Hashable, tuple[Lesson, float]] = {}
    due = [(lesson, roll, 1.0)]
    for before, roll, reached in due:
        totals = odds(read_dice(roll.dice)) if lesson.system.throws_dice(roll) else {NO_THROW.total: 1.0}
        for total, chance in totals.items():
            if further := resolve(after := before.fork(), roll, total):
                due.append((after, further, reached * chance))
            else:
                key = (
                    after.skill,
                    after.drill,
                    after.training is lesson.training or progress_of(after.training),
                )
                merged[key] = after, merged.get(key, (after, 0.0))[1] + reached * chance
    return list(merged.values())


def _settled(scene: Scene, position: Position, lessons: Sequence[Lesson | None]) -> Position | Ending:
    """Without the trainings that are over."""
    student = scene.student_at(position) if len(lessons) > 1 else None
    trainings = list(position.trainings)
    for index, lesson in enumerate(lessons):
        if not lesson:
            continue
        reached, served = goal_reached(lesson), days_served(lesson)
        if student and not reached and not served and lesson.definition.defaults:
            lesson = lesson.fork()
            lesson.student = student  # A level in another skill may have raised this one's default.
            reached = goal_reached(lesson)
        if not (reached or served):
            continue
        if index == scene.lead:
            finished = reached or lesson.method.goal(lesson) is None
            return ending_of(lesson, "finished" if finished else "missed")
        trainings[index] = None
    return Position(tuple(trainings), *position[1:])
