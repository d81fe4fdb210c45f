"""Who can teach a skill, and how well."""

from typing import NamedTuple

from drillyard.base.text import fold
from drillyard.rules.method import Obstacle
from drillyard.systems.fudge import messages
from drillyard.systems.fudge.ladder import SUPERB, level_of, value_of
from drillyard.systems.fudge.state import FudgeLesson


class Teacher(NamedTuple):
    """A teacher's level in the skill, and its average with their Teaching."""

    level: int
    quality: int


def has_something_to_teach(teacher_level: int, student_level: int) -> bool:
    return teacher_level > student_level or teacher_level >= SUPERB


def teacher_of(lesson: FudgeLesson) -> Teacher | Obstacle | None:
    """Whoever gives the lesson, or why they cannot."""
    skill = lesson.subject.name
    if hired := lesson.training.hired:
        name = f"A {hired} teacher"
        level = value_of(lesson.settings, hired)
        teacher = Teacher(level, quality=level)
    elif character := lesson.teacher:
        name = character.name
        for needed in (skill, "Teaching"):
            if fold(needed) not in character.subjects:
                reason = messages.TEACHER_LACKS(teacher=name, skill=needed, reveals=character.id)
                return Obstacle(reason, forbids=True)
        level = level_of(lesson.as_for(character))
        teaching = level_of(lesson.as_for(character, "Teaching"))
        teacher = Teacher(level, quality=(level + teaching) // 2)
    else:
        return None
    if has_something_to_teach(teacher.level, level_of(lesson)):
        return teacher
    reason = messages.TEACHER_NO_BETTER(
        teacher=name, skill=skill, student=lesson.student.name, reveals=lesson.training.teacher
    )
    return Obstacle(reason, forbids=True)
