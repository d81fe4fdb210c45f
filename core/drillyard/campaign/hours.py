"""Sharing out one day's hours among students, teachers and classes."""

from decimal import Decimal

from drillyard.rules.method import Demand, Lesson, Obstacle
from drillyard.rules.model import ZERO, Character
from drillyard.rules.values import HOURS, Whole
from drillyard.rules.wording import count, number
from drillyard.rules.world import World, house_rule

FREE_HOURS = {
    status: house_rule(f"hours.{status}", HOURS, hours, f"Free hours a day with the status {status}.")
    for status, hours in {"free": 10, "job": 4, "travel": 4, "adventure": 0}.items()
}
FOURTH_EDITION_FREE_HOURS = house_rule(
    "hours.free.gurps4", HOURS, 12, "Free hours a day for a free gurps4 character."
)
CLASS_SIZE = house_rule("class.size", Whole(1, 1_000), 12, "The most students in one class.")

ClassKey = tuple[str, str, str]


def free_hours(world: World, character: Character) -> Decimal:
    if character.status == "free" and character.system == "gurps4":
        return world.rule(FOURTH_EDITION_FREE_HOURS)
    return world.rule(FREE_HOURS[character.status])


def class_of(lesson: Lesson, teacher: Character) -> ClassKey:
    return teacher.id, lesson.training.skill, lesson.training.method


class Timetable:
    """Ask `offer` for each training down the queue, and `book` those that run."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.left: dict[str, Decimal] = {}
        self.busy: dict[str, Lesson] = {}  # The last lesson that took any of a character's hours.
        self.allowances: dict[tuple[str, str], tuple[Decimal, Lesson]] = {}
        self.classes: dict[ClassKey, tuple[Decimal, int]] = {}  # Hours given, and students.

    def hours_left(self, character: Character) -> Decimal:
        left = self.left.get(character.id)
        return free_hours(self.world, character) if left is None else left

    def offer(self, lesson: Lesson, demand: Demand, teacher: Character | None) -> Decimal | Obstacle:
        """The hours that the lesson can have, or why it must wait."""
        student, wanted = lesson.student, lesson.training.hours
        if student.status == "travel" and lesson.method.stays_behind(lesson):
            return Obstacle(f"The teacher stays behind while {student.name} travels, unless travels=yes.")
        if demand.whole_day_of == "both" and student.id in self.busy:
            return self._short_of_hours(student)
        from_free_hours = demand.free_hours and demand.whole_day_of != "both"
        hours = self.hours_left(student) if from_free_hours else demand.full_day
        if not hours or hours < demand.least:
            return self._short_of_hours(student)
        if demand.allowance:
            used, first = self.allowances.get((student.id, demand.allowance), (ZERO, lesson))
            hours = min(hours, demand.full_day - used)
            if not hours:
                text = f"{first.skill.name} takes all the {demand.allowance} that fits a day. This is next."
                return Obstacle(text, behind=first.training.id)
        if wanted is not None:
            if wanted < demand.least:
                return Obstacle(f"A training day takes {count(demand.least, 'hour')}. Raise hours=.")
            hours = min(hours, wanted)
        return self._fit_teacher(lesson, demand, teacher, hours) if teacher else hours

    def _fit_teacher(
        self, lesson: Lesson, demand: Demand, teacher: Character, hours: Decimal
    ) -> Decimal | Obstacle:
        given, students = self.classes.get(class_of(lesson, teacher), (ZERO, 0))
        if students >= self.world.rule(CLASS_SIZE):
            return Obstacle(
                f"{teacher.name}'s class is full, at {students}. A place frees when a student leaves.",
                reveals=teacher.id,
            )
        joins_camp = demand.whole_day_of == "both" and students
        if demand.whole_day_of != "nobody" and teacher.id in self.busy and not joins_camp:
            return self._short_of_hours(teacher)
        if not demand.free_hours or demand.whole_day_of == "both":
            return hours
        hours = min(hours, given + self.hours_left(teacher))
        return hours if hours and hours >= demand.least else self._short_of_hours(teacher)

    def _short_of_hours(self, person: Character) -> Obstacle:
        if (other := self.busy.get(person.id)) is None:
            hours = free_hours(self.world, person)
            has = f"only {number(hours)}" if hours else "no"
            return Obstacle(
                f"{person.name} has {has} free hours until status={person.status} ends.", reveals=person.id
            )
        doing = other.skill.name if other.student.id == person.id else f"teaching {other.skill.name}"
        text = f"{person.name}'s hours go to {doing}. Move this above it, or give that fewer hours."
        return Obstacle(text, reveals=person.id, behind=other.training.id)

    def book(self, lesson: Lesson, demand: Demand, teacher: Character | None) -> None:
        student, hours = lesson.student, lesson.hours
        if demand.allowance:
            used, first = self.allowances.get((student.id, demand.allowance), (ZERO, lesson))
            self.allowances[student.id, demand.allowance] = used + hours, first
        if demand.free_hours:
            self._spend(student, lesson, None if demand.whole_day_of == "both" else hours)
        if teacher:
            given, students = self.classes.get(class_of(lesson, teacher), (ZERO, 0))
            if demand.whole_day_of != "teacher":  # Nobody can join a private lesson.
                self.classes[class_of(lesson, teacher)] = max(given, hours), students + 1
            if demand.free_hours and hours > given:
                self._spend(teacher, lesson, hours - given if demand.whole_day_of == "nobody" else None)

    def _spend(self, person: Character, lesson: Lesson, hours: Decimal | None) -> None:
        """None takes his whole day."""
        self.left[person.id] = ZERO if hours is None else self.hours_left(person) - hours
        self.busy[person.id] = lesson
