"""What both Fudge methods share: training days that add up to a week with an average rate."""

from abc import abstractmethod
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Parameter
from drillyard.base.value_types import HOURS, WEEK
from drillyard.rules.effects import ChangeProgress, Effects, Roll
from drillyard.rules.method import Demand, Gauge, Method, Obstacle
from drillyard.rules.rolls import DueRoll, Modifier
from drillyard.rules.settings import Settings, house_rule
from drillyard.rules.trainings import Training
from drillyard.rules.wounds import stalled_by_wounds
from drillyard.systems.fudge import messages
from drillyard.systems.fudge.ladder import ladder_in_use, level_of, next_word, word_for
from drillyard.systems.fudge.learning_rate import AID, PRIVATE, SCHOOL, Rate, rate_of
from drillyard.systems.fudge.state import FudgeLesson, Week, definition_of
from drillyard.systems.fudge.teachers import Teacher, teacher_of

BEST_ROLL = 4
LEAST_HOURS = house_rule("fudge.least_hours", HOURS, 4, "The fewest hours that make a training day.")


def todays_rate(lesson: FudgeLesson) -> Rate:
    teacher = teacher_of(lesson)
    return rate_of(lesson, teacher if isinstance(teacher, Teacher) else None)


class Weekly(Method[FudgeLesson]):
    """Seven training days, and then a roll of 4dF."""

    progress_type = Week
    side_effects = ()
    options = (PRIVATE, AID, SCHOOL)
    house_rules: tuple[Parameter[Any], ...] = (LEAST_HOURS,)

    @abstractmethod
    def least_rate(self, level: int) -> int:
        """The lowest rate at which the best roll still achieves something."""

    @abstractmethod
    def weekly_roll(self, lesson: FudgeLesson, rate: int, modifiers: tuple[Modifier, ...]) -> DueRoll:
        """The roll that ends a week, whose average rate the modifiers add up to."""

    def hired_teachers(self, settings: Settings) -> tuple[str, ...]:
        return ladder_in_use(settings).choices

    def variants(self, settings: Settings) -> list[dict[str, str]]:
        return [{}, {PRIVATE.name: "yes"}]

    def check_terms(self, lesson: FudgeLesson, before: Training[Week] | None) -> None:
        if aid := lesson.option(AID):
            ladder_in_use(lesson.settings).parse(aid)
        was_private = before is not None and before.options.get(PRIVATE.name) == "yes"
        if self._is_private_without_teacher(lesson) and not was_private:
            raise Refusal("Private lessons need a teacher. Give teacher=, or leave out private=.")

    def complete_terms(self, lesson: FudgeLesson) -> Training[Week]:
        """Private lessons end with the teacher who gave them."""
        if not self._is_private_without_teacher(lesson):
            return lesson.training
        options = dict(lesson.training.options)
        del options[PRIVATE.name]
        return replace(lesson.training, options=options)

    def _is_private_without_teacher(self, lesson: FudgeLesson) -> bool:
        return lesson.option(PRIVATE) and not self.is_taught(lesson)

    def demand(self, lesson: FudgeLesson) -> Demand:
        least = lesson.settings.rule(LEAST_HOURS)
        return Demand(least=least, whole_day_of="teacher" if lesson.option(PRIVATE) else "nobody")

    def obstacle(self, lesson: FudgeLesson) -> Obstacle | None:
        if next_word(lesson) is None:
            return Obstacle(messages.LEGENDARY(skill=lesson.subject.name), forbids=True)
        teacher = teacher_of(lesson)
        if isinstance(teacher, Obstacle):
            return teacher
        if lesson.student.wounded and definition_of(lesson).physical:
            return stalled_by_wounds(lesson.student, messages.WOUNDED)
        rate = rate_of(lesson, teacher)
        least = self.least_rate(level_of(lesson))
        if rate.total >= least:
            return None
        hindrances = "; ".join(modifier.label for modifier in rate.hardships)
        hopeless = messages.HOPELESS_HINDERED if hindrances else messages.HOPELESS
        return Obstacle(
            hopeless(rate=rate.total, least=least, hindrances=hindrances, reveals=lesson.training.teacher)
        )

    def days_until_change(self, lesson: FudgeLesson) -> int:
        return WEEK - int(lesson.progress.served)

    def work(self, lesson: FudgeLesson, days: int) -> Effects:
        today = todays_rate(lesson)
        served = lesson.progress.served + days
        rates = lesson.progress.rates + days * today.total
        if served < WEEK:
            yield ChangeProgress(Week(served, rates))
            return
        average = round(rates / WEEK)
        modifiers = today.modifiers
        if average != today.total:
            modifiers += (Modifier(average - today.total, "earlier this week"),)
        yield ChangeProgress(Week())
        yield Roll(self.weekly_roll(lesson, average, modifiers))

    def gauge(self, lesson: FudgeLesson) -> Gauge:
        return Gauge(lesson.progress.served, WEEK, "days")

    def remarks(self, lesson: FudgeLesson) -> list[str]:
        return [f"Learning rate {word_for(lesson.settings, todays_rate(lesson).total)}."]
