"""The contract of a training method. A method neither rolls nor saves: it is handed totals."""

from abc import ABC, abstractmethod
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Character, Level, Skill, Training
from drillyard.rules.params import Param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.system import System
from drillyard.rules.world import World

T = TypeVar("T")

FULL_DAY = Decimal(10)
CENT = Decimal("0.01")


class Obstacle(NamedTuple):
    """Why a training is not running, and what would lift it."""

    text: str
    forbids: bool = False  # A new training is refused for it, rather than accepted as stalled.
    reveals: str | None = None  # The character whose numbers the text gives away.
    behind: str | None = None  # The training that has the hours.


class Demand(NamedTuple):
    """What a day of training asks of the student's and the teacher's time."""

    free_hours: bool = True  # False if it runs beside everything else.
    full_day: Decimal = FULL_DAY
    least: Decimal = ZERO
    allowance: str = ""  # A student's trainings with the same allowance share one full day of it.
    whole_day_of: Literal["nobody", "teacher", "both"] = "nobody"


class Progress(NamedTuple):
    done: Decimal | int
    needed: Decimal | int
    unit: str


class Lesson(Learner):
    """One training on one day, with the student and the teacher as they stood that morning."""

    __slots__ = ("hours", "method", "teacher", "training")

    def __init__(
        self,
        world: World,
        system: System,
        student: Character,
        skill: Skill,
        method: "Method",
        training: Training,
        teacher: Character | None,
        hours: Decimal = FULL_DAY,
    ) -> None:
        super().__init__(world, system, student, skill)
        self.method = method
        self.training = training
        self.teacher = teacher
        self.hours = hours

    def fork(self) -> "Lesson":
        """A copy to work on, which has said and spent nothing yet."""
        return Lesson(
            self.world, self.system, self.student, self.skill,
            self.method, self.training, self.teacher, self.hours,
        )  # fmt: skip

    def option(self, param: Param[T]) -> T:
        options = self.training.options
        return self.world.read(param, options[param.name]) if param.name in options else param.usual

    def tally(self, name: str) -> int:
        return self.training.counts.get(name, 0)

    def change_training(self, **changes: Any) -> None:
        self.training = replace(self.training, **changes)

    def change_tally(self, name: str, value: int) -> None:
        counts = {**self.training.counts, name: value}
        self.change_training(counts={key: times for key, times in counts.items() if times})

    @property
    def teacher_name(self) -> str:
        return self.teacher.name if self.teacher else self.training.hired or "self"

    def has_reached(self, goal: Level) -> bool:
        level = self.level
        return level is not None and self.system.rank(self.world, level) >= self.system.rank(self.world, goal)


class Method(ABC):
    name: str
    title: str
    systems: tuple[str, ...]
    help: str  # The rule in a few sentences.
    options: tuple[Param[Any], ...] = ()
    # Which of the keys that methods share make sense for this one.
    shared_keys: tuple[str, ...] = ("teacher", "until", "days", "hours", "fee", "travels")
    needs_adventure = False
    one_at_a_time = False  # A student may have only one such training open.
    affirms = ""  # What the GM vouches for by starting it.

    def hired_teachers(self, world: World) -> tuple[str, ...]:
        """The words that `teacher=` takes besides `self` and names on the roster."""
        return ()

    def variants(self, world: World) -> list[dict[str, str]]:
        """The settings of its options that are worth comparing in a plan."""
        return [{}]

    def prepare(self, lesson: Lesson, before: Training | None) -> None:  # noqa: B027
        """Complete a training that is being started, or adjusted from `before`, or refuse it."""

    def default_goal(self, lesson: Lesson) -> Level | None:
        return lesson.system.next_level(lesson)

    def goal(self, lesson: Lesson) -> Level | None:
        return lesson.training.until

    @abstractmethod
    def demand(self, lesson: Lesson) -> Demand: ...

    @abstractmethod
    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        """The rule that stalls it today, if any."""

    def is_taught(self, lesson: Lesson) -> bool:
        return bool(lesson.teacher or lesson.training.hired)

    def teacher_skills(self, lesson: Lesson) -> tuple[str, ...]:
        """The skills that it reads from the sheet of a teacher on the roster."""
        return lesson.skill.name, "Teaching"

    def stays_behind(self, lesson: Lesson) -> bool:
        """Whether the teacher is one who does not come along on a journey."""
        return bool(lesson.training.hired) and not lesson.training.travels

    def usual_fee(self, lesson: Lesson) -> Decimal:
        return ZERO

    def fee(self, lesson: Lesson, demand: Demand) -> Decimal:
        """What today costs the student."""
        fee = self.usual_fee(lesson) if lesson.training.fee is None else lesson.training.fee
        in_full = not demand.free_hours or demand.whole_day_of == "teacher"
        if not fee or in_full or lesson.hours >= demand.full_day:
            return fee
        return (fee * lesson.hours / demand.full_day).quantize(CENT, ROUND_HALF_UP)

    @abstractmethod
    def stride(self, lesson: Lesson) -> int:
        """How many days like today can be worked in one go: same fee, and nothing due before the last."""

    @abstractmethod
    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        """Add the progress of `days` like today, at most a stride, and return the roll that is then due."""

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> DueRoll | None:
        """Apply a total, and return the further roll that it leads to, if any."""
        raise NotImplementedError(f"{self.name} has no rolls")

    def rolls_ahead(self, lesson: Lesson) -> bool:
        """Whether working on will bring a roll."""
        return True

    def idle(self, lesson: Lesson) -> None:  # noqa: B027
        """Apply a day on which it waited or was stalled."""

    def days_to_interruption(self, lesson: Lesson) -> int | None:
        """How many more idle days would cost it its progress."""
        return None

    @abstractmethod
    def progress(self, lesson: Lesson) -> Progress: ...

    def remarks(self, lesson: Lesson) -> list[str]:
        """Anything else that the GM should know about how it stands."""
        return []
