"""Paced training: the slower, the cheaper."""

from decimal import Decimal
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Parameter
from drillyard.base.value_types import WEEK, Choice
from drillyard.rules.characters import ZERO
from drillyard.rules.effects import ChangeProgress, Effects, Roll, Say
from drillyard.rules.method import Demand, Gauge
from drillyard.rules.rolls import DueRoll
from drillyard.rules.settings import Settings
from drillyard.rules.trainings import Training
from drillyard.systems.odnd import messages
from drillyard.systems.odnd.method_base import FULL_PRICE, Course, become_trained
from drillyard.systems.odnd.state import Attendance, OdndLesson, coins


class Pace(NamedTuple):
    """One row of the table of paces."""

    base_days: int
    weekly_share: Decimal | None  # Of the full price. None: all of it on the first day.
    rolled: bool = True


PACES = {
    "upfront": Pace(1, None),
    "flat": Pace(7, None, rolled=False),
    "week": Pace(7, Decimal("0.2")),
    "month": Pace(28, Decimal("0.05")),
    "season": Pace(91, Decimal("0.01")),
    "year": Pace(364, ZERO),
}
TRAINED_FROM = 5
PACE = Parameter(
    "pace", Choice(*PACES), "Slower paces cost less each week; year is free, on the job.", "week"
)
ON_THE_JOB = Demand(free_hours=False, allowance="training by the year")


def pace_of(lesson: OdndLesson) -> Pace:
    return PACES[lesson.option(PACE)]


def days_needed(lesson: OdndLesson) -> int:
    return pace_of(lesson).base_days * (1 + lesson.progress.roll)


def changes_pace_midway(lesson: OdndLesson, before: Training[Attendance]) -> bool:
    has_begun = before.progress.served or before.progress.paid
    return bool(has_begun) and before.options.get(PACE.name, PACE.default) != lesson.option(PACE)


class PacedTraining(Course):
    """One base time, one die, and as many base times more as it shows."""

    name = "paced"
    title = "Paced training"
    help = (
        "Serve the pace's base time, then roll 1d6 once: 5 or 6 means trained, and anything else that many "
        "base times more. Paying off the balance (pace upfront or flat) always succeeds. Seven idle "
        "days in a row lose the time and the coins."
    )
    options = (PACE,)

    def variants(self, settings: Settings) -> list[dict[str, str]]:
        return [{PACE.name: pace} for pace in PACES]

    def check_terms(self, lesson: OdndLesson, before: Training[Attendance] | None) -> None:
        if lesson.option(PACE) == "year" and lesson.training.hours is not None:
            raise Refusal("The year pace takes no hours. Leave out hours=.")
        pays_off = pace_of(lesson).weekly_share is None
        if before and changes_pace_midway(lesson, before) and not pays_off:
            raise Refusal(
                "Once there is progress, the pace can only change to upfront or flat, to pay it off."
            )

    def adjusted(self, lesson: OdndLesson, before: Training[Attendance]) -> Effects:
        if changes_pace_midway(lesson, before):
            yield ChangeProgress(replace(lesson.progress, served=ZERO, roll=0))
            yield Say(messages.STARTS_AFRESH(paid=lesson.progress.paid))

    def demand(self, lesson: OdndLesson) -> Demand:
        return ON_THE_JOB if lesson.option(PACE) == "year" else super().demand(lesson)

    def fee(self, lesson: OdndLesson) -> Decimal:
        progress = lesson.progress
        full_price = lesson.settings.rule(FULL_PRICE)
        share = pace_of(lesson).weekly_share
        if share is None:
            return ZERO if progress.served else max(ZERO, full_price - progress.paid)
        is_first_day_of_week = progress.served % WEEK == 0
        return share * full_price if is_first_day_of_week else ZERO

    def days_until_change(self, lesson: OdndLesson) -> int:
        if self.fee(lesson):
            return 1
        served = int(lesson.progress.served)
        days = days_needed(lesson) - served
        if pace_of(lesson).weekly_share:
            days = min(days, WEEK - served % WEEK)
        return max(1, days)

    def work(self, lesson: OdndLesson, days: int) -> Effects:
        progress = self.attended(lesson, days)
        yield ChangeProgress(progress)
        if progress.served < days_needed(lesson):
            return
        if self.may_roll(lesson):
            yield Roll(
                DueRoll(self.name, lesson.student.id, lesson.subject.name, "1d6", (), "over", TRAINED_FROM)
            )
        else:
            yield from become_trained(lesson)

    def resolve(self, lesson: OdndLesson, roll: DueRoll, total: int) -> Effects:
        if roll.passes(total):
            yield from become_trained(lesson)
            return
        times = max(1, total + roll.score)
        yield ChangeProgress(replace(lesson.progress, roll=times))
        yield Say(messages.TAKES_LONGER(days=times * pace_of(lesson).base_days))

    def may_roll(self, lesson: OdndLesson) -> bool:
        return pace_of(lesson).rolled and not lesson.progress.roll

    def gauge(self, lesson: OdndLesson) -> Gauge:
        return Gauge(lesson.progress.served, days_needed(lesson), "days")

    def remarks(self, lesson: OdndLesson) -> list[str]:
        return [f"{coins(lesson.progress.paid)} paid so far."] if lesson.progress.paid else []
