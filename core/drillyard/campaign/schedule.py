"""How a day would go: down the queue, which trainings run, for how long and for what fee."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from drillyard.campaign.hours import Timetable
from drillyard.campaign.state import State, by_place
from drillyard.rules.method import Lesson, Obstacle
from drillyard.rules.model import ZERO, Character, Training
from drillyard.rules.registry import METHODS_OF, SYSTEMS
from drillyard.rules.wording import coins
from drillyard.rules.world import World

TrainingState = Literal["active", "waiting", "stalled", "paused", "pending"]

PENDING = Obstacle("Its roll waits for a player. Answer it with rolled.")
PAUSED = Obstacle("The GM paused it. It goes on with resume.")


class Slot(NamedTuple):
    lesson: Lesson  # Shared by all who read the schedule: work on a fork of it.
    state: TrainingState
    obstacle: Obstacle | None = None
    fee: Decimal = ZERO
    short_of_money: bool = False

    @property
    def countdown(self) -> int | None:
        """For a training that stands idle, the days until that costs it its progress."""
        if self.state in ("waiting", "stalled"):
            return self.lesson.method.days_to_interruption(self.lesson)
        return None


Schedule = dict[str, Slot]  # By training, in the order of the queue.


def lesson_for(world: World, state: State, training: Training) -> Lesson:
    student = state.characters[training.student]
    method = METHODS_OF[student.system][training.method]
    teacher = state.characters.get(training.teacher) if training.teacher else None
    return Lesson(
        world, SYSTEMS[student.system], student, student.skills[training.skill], method, training, teacher
    )


def wage_of(character: Character) -> Decimal:
    return character.wage if character.status == "job" else ZERO


def plan_day(world: World, state: State, trainings: Iterable[Training], on_credit: str = "") -> Schedule:
    """`on_credit` is a training that runs even while it is short of money, as a forecast supposes."""
    timetable, purses = Timetable(world), dict[str, Decimal]()
    pending = {training for roll in state.waiting for training in roll.trainings}
    schedule = {}
    for training in sorted(trainings, key=by_place):
        lesson = lesson_for(world, state, training)
        if training.id in pending:
            slot = Slot(lesson, "pending", PENDING)
        elif training.paused:
            slot = Slot(lesson, "paused", PAUSED)
        elif training.teacher and not lesson.teacher:
            gone = f"{state.departed[training.teacher]} has left the roster. Adjust it to another teacher."
            slot = Slot(lesson, "stalled", Obstacle(gone))
        else:
            slot = _serve(lesson, timetable, purses, on_credit=training.id == on_credit)
        schedule[training.id] = slot
    return schedule


def _serve(lesson: Lesson, timetable: Timetable, purses: dict[str, Decimal], *, on_credit: bool) -> Slot:
    method, student = lesson.method, lesson.student
    demand = method.demand(lesson)
    teacher = lesson.teacher if lesson.teacher and method.is_taught(lesson) else None
    offer = timetable.offer(lesson, demand, teacher)
    # One that gets no hours is judged as if it had a full day.
    lesson.hours = demand.full_day if isinstance(offer, Obstacle) else offer
    if obstacle := method.obstacle(lesson):
        return Slot(lesson, "stalled", obstacle)
    if isinstance(offer, Obstacle):
        return Slot(lesson, "waiting", offer)
    fee = method.fee(lesson, demand)
    short = False
    if fee and student.money is not None:
        purse = purses.get(student.id, student.money + wage_of(student) - student.upkeep)
        short = purse < fee
        if short and not on_credit:
            text = f"Needs {coins(fee)} to go on, and has {coins(purse)}. It resumes when there is money."
            return Slot(lesson, "stalled", Obstacle(text), fee, short_of_money=True)
        purses[student.id] = purse - fee
    timetable.book(lesson, demand, teacher)
    return Slot(lesson, "active", None, fee, short)


def circles(state: State, students: Iterable[str]) -> Iterator[set[str]]:
    """These students, in groups with everyone tied to them by teaching. No group can affect another."""
    ties, seen = defaultdict[str, list[str]](list), set[str]()
    for training in state.trainings.values():
        if training.teacher:
            ties[training.student].append(training.teacher)
            ties[training.teacher].append(training.student)
    for student in (each for each in students if each not in seen):
        people, unvisited = {student}, [student]
        while unvisited:
            tied = set(ties[unvisited.pop()]) - people
            people |= tied
            unvisited += tied
        seen |= people
        yield people


def entangled(state: State, *students: str) -> list[Training]:
    """The trainings that can affect these students'."""
    people = set[str]().union(*circles(state, students))
    return [training for training in state.trainings.values() if training.student in people]
