"""Reusing what a method's formulas came to, for as long as nothing that they can read has changed."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from drillyard.rules.characters import Character
from drillyard.rules.files.scope import FileLesson

T = TypeVar("T")
Owner = TypeVar("Owner")

MOST_TRAININGS_KEPT = 10_000


def reused_while_unchanged(work_out: Callable[[Owner, FileLesson], T]) -> Callable[[Owner, FileLesson], T]:
    """For a function that reads a lesson only through its scope. It keeps each training's latest result."""
    latest: dict[str, tuple[object, T]] = {}

    @wraps(work_out)
    def reusing(method: Owner, lesson: FileLesson) -> T:
        inputs = method, _readable_in(lesson)
        kept = latest.get(lesson.training.id)
        if kept is None or kept[0] != inputs:
            kept = inputs, work_out(method, lesson)
            if len(latest) > MOST_TRAININGS_KEPT:
                latest.clear()
            latest[lesson.training.id] = kept
        return kept[1]

    return reusing


def _readable_in(lesson: FileLesson) -> tuple[Any, ...]:
    """All that a `LessonScope` can read. Purses and the hours done, which change daily, are not among it."""
    training = lesson.training
    return (
        lesson.settings,
        lesson.subject,
        _readable_of(lesson.student),
        lesson.teacher and _readable_of(lesson.teacher),
        lesson.class_size,
        len(lesson.helpers),
        training.teacher,
        training.hired,
        training.options,
        training.progress.values,
        training.progress.full_day,
    )


def _readable_of(person: Character) -> tuple[Any, ...]:
    return person.attributes, person.subjects, person.system_state, person.wounded
