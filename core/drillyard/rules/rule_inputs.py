"""What a rule is given to read: a character in one subject, or a whole training on one day."""

from decimal import Decimal
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

from msgspec import Struct

from drillyard.base.frozen import replace
from drillyard.base.parameters import Parameter
from drillyard.base.text import fold
from drillyard.rules.characters import Character, StateOfSystem, Subject, SubjectOfSystem
from drillyard.rules.settings import Settings
from drillyard.rules.trainings import ProgressOfMethod, Training

T = TypeVar("T")

FULL_DAY = Decimal(10)


class Learner(Struct, Generic[StateOfSystem, SubjectOfSystem], frozen=True, eq=False):
    """One character in one subject."""

    settings: Settings
    student: Character[StateOfSystem, SubjectOfSystem]
    subject: SubjectOfSystem  # It may be newer than the one on the student's sheet, or not be there yet.

    def with_subject(self, subject: Subject) -> Self:
        """The same learner after a change to the subject, for working out what follows from it."""
        return replace(self, subject=cast(SubjectOfSystem, subject))

    def as_for(
        self, character: Character[StateOfSystem, SubjectOfSystem], name: str | None = None
    ) -> "Learner[StateOfSystem, SubjectOfSystem]":
        """Someone of the same system, such as the teacher, in this subject or another."""
        name = name or self.subject.name
        subject = character.subjects.get(fold(name))
        if subject is None:
            is_same = fold(name) == self.subject.key
            subject = type(self.subject)(name, self.subject.kind if is_same else "skill")
        return Learner(self.settings, character, subject)


class Helper(NamedTuple):
    """Someone who shares a training's work, and the hours that they give it today."""

    character: Character
    hours: Decimal


class Lesson(
    Learner[StateOfSystem, SubjectOfSystem],
    Generic[StateOfSystem, SubjectOfSystem, ProgressOfMethod],
    frozen=True,
    eq=False,
):
    """One training on one day, with everyone as they stood that morning."""

    training: Training[ProgressOfMethod]
    teacher: Character[StateOfSystem, SubjectOfSystem] | None = None
    hours: Decimal = FULL_DAY  # The student's own.
    helpers: tuple[Helper, ...] = ()
    class_size: int = 1  # Counted only for a method that asks for it.
    morning: "Lesson[Any, Any, Any] | None" = None  # Set if the student is as they stand later in the day.

    @property
    def progress(self) -> ProgressOfMethod:
        return self.training.progress

    @property
    def people(self) -> list[Character]:
        """Everyone on the roster whose time it takes."""
        people: list[Character] = [self.student, *(helper.character for helper in self.helpers)]
        return [*people, self.teacher] if self.teacher else people

    @property
    def hours_of_all(self) -> Decimal:
        """The hours that the student and the helpers give it together."""
        return sum([helper.hours for helper in self.helpers], self.hours)

    @property
    def teacher_name(self) -> str:
        return self.teacher.name if self.teacher else self.training.hired or "self"

    def option(self, option: Parameter[T]) -> T:
        """The value of one of the method's own keys."""
        text = self.training.options.get(option.name)
        return option.default_value if text is None else self.settings.read_option(option, text)
