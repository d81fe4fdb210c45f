"""Playing a scene forward by a leg: a run of days that are all alike, up to the rolls of the last."""

from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.json import encode

from drillyard.campaign.day.step import serve, stride
from drillyard.campaign.day.schedule import Slot
from drillyard.forecast.endings import Ending, ending_of
from drillyard.forecast.purses import Money, days_until_turns, money_of
from drillyard.forecast.scene import Condition, Position, Scene
from drillyard.rules.method import Lesson
from drillyard.rules.model import ZERO, Character
from drillyard.rules.rolls import DueRoll


class Payment(NamedTuple):
    """How the lead is paid for on each day of a leg."""

    fee: Decimal = ZERO
    money: Money = Money()  # Its student's.
    short: bool = False  # The scene follows the student's purse, and that does not cover the fee.


class Leg(NamedTuple):
    """Days that are all alike. The lessons and rolls are in the order of the cast."""

    days: int
    payment: Payment
    reached: Position | Ending  # Before the rolls.
    lessons: Sequence[Lesson | None] = ()
    rolls: Sequence[DueRoll | None] = ()
    lead: Slot | None = None  # How the days went for the lead.

    def key(self) -> Hashable:
        """The same from whichever of its days the leg is entered."""
        if isinstance(self.reached, Ending):
            return self.reached
        return self.reached.key(), encode(self.rolls)


def first_leg(scene: Scene) -> Leg:
    """Rolls that wait for a player are taken to be answered today."""
    if any(slot.state == "pending" for slot in scene.cast):
        lessons = [slot.lesson for slot in scene.cast]
        waiting = {training: roll for roll in scene.state.waiting for training in roll.trainings}
        rolls = [waiting.get(lesson.training.id) for lesson in lessons]
        return Leg(0, Payment(), scene.start, lessons, rolls)
    if any(slot.short_of_money for slot in scene.cast):
        return leg_from(scene, scene.start)  # The scene may pay a fee that the campaign does not.
    return _play(scene, scene.start, scene.cast)


def leg_from(scene: Scene, position: Position) -> Leg:
    return _play(scene, position, scene.plan(position))


def _play(scene: Scene, position: Position, slots: Sequence[Slot | None]) -> Leg:
    lead = slots[scene.lead]
    assert lead
    if lead.state != "active" and (ending := _stuck_for_good(scene, position, lead)):
        return Leg(0, Payment(), ending)

    open_slots = [slot for slot in slots if slot]
    people = {index: scene.person_at(position, index) for index in scene.payers}
    flows = {index: money_of(person, open_slots) for index, person in people.items()}
    spans = [*_days_of_like_work(open_slots), *_timers(position)]
    for index, person in people.items():
        if person.money is not None:
            spans += days_until_turns(person, flows[index], open_slots)
    if not spans:
        return Leg(0, Payment(), ending_of(lead.lesson, "stuck", lead.obstacle))
    days = min(spans)

    lessons: list[Lesson | None] = []
    rolls: list[DueRoll | None] = []
    for slot in slots:
        lesson, roll = _pass_days(slot, days) if slot else (None, None)
        lessons.append(lesson)
        rolls.append(roll)
    conditions = [
        _condition_after(condition, days, flows.get(index))
        for index, condition in enumerate(position.conditions)
    ]
    rulings_used = position.rulings_used.union(_teachers_rulings(lessons, rolls))
    later = Position(position.trainings, position.skills, tuple(conditions), rulings_used)
    fee = lead.fee if lead.state == "active" else ZERO
    payment = Payment(fee, money_of(lead.lesson.student, open_slots), lead.short_of_money)
    return Leg(days, payment, with_lessons(scene, later, lessons), lessons, rolls, lead)


def _stuck_for_good(scene: Scene, position: Position, lead: Slot) -> Ending | None:
    """The end of a lead that does not run, if nothing that the others do can change that."""
    if lead.state == "paused":
        return ending_of(lead.lesson, "stuck", lead.obstacle)
    if any(_timers(position)) or any(position.trainings[index] for index in scene.raising_levels):
        return None
    alone = scene.plan_lead_alone(position)
    return None if alone.state == "active" else ending_of(lead.lesson, "stuck", alone.obstacle)


def _days_of_like_work(slots: Sequence[Slot]) -> Iterator[int]:
    for slot in slots:
        if slot.state == "active":
            yield stride(slot.lesson)
        elif countdown := slot.countdown:
            yield countdown  # An interruption can change the next fee.


def _timers(position: Position) -> Iterator[int]:
    """The days until each timed status or wound ends."""
    for condition in position.conditions:
        if condition.status_left:
            yield condition.status_left
        if condition.wounds_left:
            yield condition.wounds_left


def _pass_days(slot: Slot, days: int) -> tuple[Lesson, DueRoll | None]:
    lesson = slot.lesson.fork()
    if slot.state == "active":
        return lesson, serve(lesson, days)
    if slot.countdown:
        for _ in range(days):
            lesson.method.idle(lesson)
    return lesson, None


def _condition_after(condition: Condition, days: int, flow: Money | None) -> Condition:
    money = condition.money
    if money is not None and flow is not None:
        money += days * flow.change
    return Condition(
        condition.drill,
        condition.status_left and condition.status_left - days,
        condition.wounds_left and condition.wounds_left - days,
        money,
    )


def _teachers_rulings(
    lessons: Sequence[Lesson | None], rolls: Sequence[DueRoll | None]
) -> Iterator[tuple[str, str]]:
    """The rulings that teachers use up by rolling for their students."""
    for lesson, roll in zip(lessons, rolls, strict=True):
        teacher: Character | None = lesson.teacher if lesson else None
        if lesson and teacher and roll and roll.roller == teacher.id and teacher.skill(roll.skill).rulings:
            yield teacher.id, lesson.training.skill


def with_lessons(scene: Scene, position: Position, lessons: Sequence[Lesson | None]) -> Position:
    """A position with what the rules did to these lessons."""
    trainings = tuple([lesson.training if lesson else None for lesson in lessons])
    skills = list(position.skills)
    conditions = position.conditions
    for index, lesson in enumerate(lessons):
        if not lesson:
            continue
        skills[index] = lesson.skill
        if lesson.drill != lesson.student.drill:
            student = scene.index_of[lesson.student.id]
            drilled = conditions[student]._replace(drill=lesson.drill)
            conditions = (*conditions[:student], drilled, *conditions[student + 1 :])
    return Position(trainings, tuple(skills), conditions, position.rulings_used)
