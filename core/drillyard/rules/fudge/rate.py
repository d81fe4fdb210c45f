"""Teachers, and the learning rate with its bonuses and hindrances."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from drillyard.rules.fudge.ladder import GOOD, LADDER, SUPERB, level_of, value
from drillyard.rules.method import FULL_DAY, Lesson, Obstacle
from drillyard.rules.model import Modifier
from drillyard.rules.params import Param
from drillyard.rules.values import YES_NO, OrNone, Whole
from drillyard.rules.wording import fold

HINDRANCE = -2

PRIVATE = Param("private", YES_NO, "Private lessons, which take the teacher's whole day.", "no")
AID = Param("aid", OrNone(LADDER), "A book or scroll, by its author's level.", "none")
SCHOOL = Param("school", Whole(0, 100), "The level of a school that specialises in the skill.", "0")


class Teacher(NamedTuple):
    level: int
    quality: int


def has_something_to_teach(teacher: int, student: int) -> bool:
    return teacher > student or teacher >= SUPERB


def teacher_of(lesson: Lesson) -> Teacher | Obstacle | None:
    """Whoever gives the lesson, or why he cannot."""
    name, skill = lesson.teacher_name, lesson.skill.name
    if lesson.training.hired:
        level = value(lesson.world, lesson.training.hired)
        teacher, name = Teacher(level, level), f"A {name} teacher"
    elif lesson.teacher:
        for needed in (skill, "Teaching"):
            if fold(needed) not in lesson.teacher.skills:
                text = f"{name} needs {needed} on the sheet to teach this."
                return Obstacle(text, forbids=True, reveals=lesson.teacher.id)
        level = level_of(lesson.as_for(lesson.teacher))
        teaching = level_of(lesson.as_for(lesson.teacher, "Teaching"))
        teacher = Teacher(level, quality=(level + teaching) // 2)
    else:
        return None
    if not has_something_to_teach(teacher.level, level_of(lesson)):
        text = f"{name} is no better at {skill} than {lesson.student.name}. Find a better teacher."
        return Obstacle(text, forbids=True, reveals=lesson.training.teacher)
    return teacher


class Conditions(NamedTuple):
    """All that a day's learning rate depends on."""

    attribute: str
    grade: str
    aptitude: int  # The attribute's value.
    legendary: int  # Which depends on the ladder.
    level: int
    quality: int | None  # The teacher's.
    private: bool
    author: int | None
    school: int
    short_day: bool
    wounded: bool


def rate_modifiers(lesson: Lesson, teacher: Teacher | None) -> tuple[Modifier, ...]:
    """Today's learning rate, part by part."""
    student, attribute, grade = lesson.student, lesson.definition.attribute, "Fair"
    for own, own_grade in student.attributes.items():
        if fold(own) == fold(attribute):
            grade = str(own_grade)
    world, level, book = lesson.world, level_of(lesson), lesson.option(AID)
    author = value(world, book) if book and has_something_to_teach(value(world, book), level) else None
    today = Conditions(
        attribute, grade, value(world, grade), value(world, "Legendary"), level,
        teacher.quality if teacher else None, lesson.option(PRIVATE), author, lesson.option(SCHOOL),
        lesson.hours < FULL_DAY, student.wounded,
    )  # fmt: skip
    return _rate(today)


@lru_cache(maxsize=4_096)
def _rate(today: Conditions) -> tuple[Modifier, ...]:
    return Modifier(today.aptitude, f"{today.grade} {today.attribute}"), *bonuses(today), *hindrances(today)


def bonuses(today: Conditions) -> Iterator[Modifier]:
    if today.school:
        yield Modifier(today.school, "school")
    if today.quality is not None:
        yield from quality_bonuses(today, "teacher", today.quality)
        attention = (today.quality - today.level) // 2
        if today.private and attention > 0:
            yield Modifier(attention, "private lessons")
        if today.author is not None:
            yield from quality_bonuses(today, "author", today.author)


def quality_bonuses(today: Conditions, whose: str, quality: int) -> Iterator[Modifier]:
    if quality > today.level:
        yield Modifier(1, f"better {whose}")
    if quality >= SUPERB:
        yield Modifier(1, f"Superb {whose}")
    if quality >= today.legendary:
        yield Modifier(1, f"Legendary {whose}")


def hindrances(today: Conditions) -> Iterator[Modifier]:
    if today.quality is None and not today.school and today.author is None:
        yield Modifier(HINDRANCE, "no teacher, school or aid")
    if today.level >= GOOD:
        yield Modifier(HINDRANCE, "already Good")
    if today.level >= SUPERB:
        yield Modifier(HINDRANCE, "already Superb")
    if today.short_day:
        yield Modifier(HINDRANCE, "under 10 hours a day")
    if today.wounded:
        yield Modifier(HINDRANCE, "wounded")
