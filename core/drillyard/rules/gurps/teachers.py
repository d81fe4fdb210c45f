"""Hired grades and teachers on the roster, for study in both editions."""

from decimal import Decimal
from typing import NamedTuple

from drillyard.rules.gurps.levels import known_level, standing
from drillyard.rules.method import Lesson, Method, Obstacle
from drillyard.rules.model import ZERO
from drillyard.rules.values import LEVEL, PRICE, YES_NO
from drillyard.rules.world import World, house_rule

GRADES = {
    "tutor": (12, 20),
    "scholar": (14, 25),
    "teacher": (16, 30),
    "professor": (18, 40),
    "master": (20, 50),
}
GRADE_LEVEL = {
    grade: house_rule(f"gurps.{grade}.level", LEVEL, level, f"A hired {grade}'s level, and his Teaching.")
    for grade, (level, _) in GRADES.items()
}
GRADE_FEE = {
    grade: house_rule(f"gurps.{grade}.fee", PRICE, fee, f"A hired {grade}'s fee for a full day.")
    for grade, (_, fee) in GRADES.items()
}
LEAST_TEACHING = house_rule("gurps.least_teaching", LEVEL, 12, "The Teaching that a roster teacher needs.")
WOUNDS_STALL = house_rule(
    "gurps.wounds_stall", YES_NO, "yes", "Wounds stall job, bootcamp, and study of a physical skill."
)


class Teacher(NamedTuple):
    name: str
    level: int
    teaching: int
    points: Decimal | None = None  # A hired grade is judged by level alone.


def teacher_of(lesson: Lesson) -> Teacher | Obstacle | None:
    """Whoever gives the lesson, or why he cannot."""
    if grade := lesson.training.hired:
        level = lesson.world.rule(GRADE_LEVEL[grade])
        return Teacher(f"a {grade}", level, level)
    if not (teacher := lesson.teacher):
        return None
    own = lesson.as_for(teacher)
    known = known_level(own)
    if known is None:
        return unfit(lesson, f"{teacher.name} does not know {lesson.skill.name}. Choose another teacher.")
    teaching, least = teaching_skill(lesson), lesson.world.rule(LEAST_TEACHING)
    if teaching < least:
        return unfit(lesson, f"{teacher.name} has Teaching {teaching}, but a teacher needs {least}.")
    return Teacher(teacher.name, known, teaching, own.skill.points)


def teaching_skill(lesson: Lesson) -> int:
    """The roster teacher's Teaching, by default if need be."""
    assert lesson.teacher
    return standing(lesson.as_for(lesson.teacher, "Teaching")).level or 0


def unfit(lesson: Lesson, text: str) -> Obstacle:
    return Obstacle(text[0].upper() + text[1:], forbids=True, reveals=lesson.training.teacher)


def cheapest_grade(world: World, level: int) -> str:
    """Advice on whom to hire for a level."""
    able = [grade for grade in GRADES if world.rule(GRADE_LEVEL[grade]) >= level]
    if not able:
        return "No hired grade is good enough; try teacher=self."
    return f"Try teacher={min(able, key=lambda grade: world.rule(GRADE_FEE[grade]))}."


def blocked(lesson: Lesson) -> Obstacle:
    return Obstacle(f"{lesson.skill.name} is blocked, so it needs a teacher.", forbids=True)


def wounds(lesson: Lesson) -> Obstacle | None:
    if lesson.student.wounded and lesson.world.rule(WOUNDS_STALL):
        return Obstacle(f"{lesson.student.name} is wounded. It goes on once wounded=no.")
    return None


class WithHiredGrades(Method):
    def hired_teachers(self, world: World) -> tuple[str, ...]:
        return tuple(GRADES)

    def usual_fee(self, lesson: Lesson) -> Decimal:
        return lesson.world.rule(GRADE_FEE[lesson.training.hired]) if lesson.training.hired else ZERO
