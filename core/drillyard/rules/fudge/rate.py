"""Teachers, and the learning rate with its bonuses and hindrances."""

from collections.abc import Iterator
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
        teacher = Teacher(level, (level + level_of(lesson.as_for(lesson.teacher, "Teaching"))) // 2)
    else:
        return None
    if not has_something_to_teach(teacher.level, level_of(lesson)):
        text = f"{name} is no better at {skill} than {lesson.student.name}. Find a better teacher."
        return Obstacle(text, forbids=True, reveals=lesson.training.teacher)
    return teacher


def quality_bonuses(lesson: Lesson, whose: str, quality: int, level: int) -> Iterator[Modifier]:
    if quality > level:
        yield Modifier(1, f"better {whose}")
    if quality >= SUPERB:
        yield Modifier(1, f"Superb {whose}")
        if quality >= value(lesson.world, "Legendary"):
            yield Modifier(1, f"Legendary {whose}")


def rate_modifiers(lesson: Lesson, teacher: Teacher | None) -> Iterator[Modifier]:
    """Today's learning rate, part by part."""
    level, school, book = level_of(lesson), lesson.option(SCHOOL), lesson.option(AID)
    author = value(lesson.world, book) if book else None
    if author is not None and not has_something_to_teach(author, level):
        author = None
    name, grade = lesson.definition.attribute, "Fair"
    for own, own_grade in lesson.student.attributes.items():
        if fold(own) == fold(name):
            grade = str(own_grade)
    yield Modifier(value(lesson.world, grade), f"{grade} {name}")

    if school:
        yield Modifier(school, "school")
    if teacher:
        yield from quality_bonuses(lesson, "teacher", teacher.quality, level)
        if lesson.option(PRIVATE) and (attention := (teacher.quality - level) // 2) > 0:
            yield Modifier(attention, "private lessons")
        if author is not None:
            yield from quality_bonuses(lesson, "author", author, level)

    if not teacher and not school and author is None:
        yield Modifier(HINDRANCE, "no teacher, school or aid")
    if level >= GOOD:
        yield Modifier(HINDRANCE, "already Good")
    if level >= SUPERB:
        yield Modifier(HINDRANCE, "already Superb")
    if lesson.hours < FULL_DAY:
        yield Modifier(HINDRANCE, "under 10 hours a day")
    if lesson.student.wounded:
        yield Modifier(HINDRANCE, "wounded")
