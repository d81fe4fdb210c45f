"""Paced training: the slower, the cheaper."""

from decimal import Decimal
from typing import NamedTuple

from drillyard.rules.errors import Refusal
from drillyard.rules.method import Demand, Lesson, Progress
from drillyard.rules.model import ZERO, Training
from drillyard.rules.odnd.course import FULL_PRICE, WEEK, Course, become_trained
from drillyard.rules.params import Param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import Choice
from drillyard.rules.wording import coins, count
from drillyard.rules.world import World


class Pace(NamedTuple):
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
PACE = Param("pace", Choice(*PACES), "Slower paces cost less each week; year is free, on the job.", "week")
ON_THE_JOB = Demand(free_hours=False, allowance="training by the year")


def pace_of(lesson: Lesson) -> Pace:
    return PACES[lesson.option(PACE)]


def days_needed(lesson: Lesson) -> int:
    return pace_of(lesson).base_days * (1 + lesson.tally("roll"))


class PacedTraining(Course):
    name, title = "paced", "Paced training"
    help = (
        "Serve the pace's base time, then roll 1d6 once: 5 or 6 means trained, and anything else that many "
        "base times more. Paying off the balance (pace upfront or flat) always succeeds. Seven idle "
        "days in a row lose the time and the coins."
    )
    options = (PACE,)

    def variants(self, world: World) -> list[dict[str, str]]:
        return [{PACE.name: pace} for pace in PACES]

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        if lesson.option(PACE) == "year" and lesson.training.hours is not None:
            raise Refusal("The year pace takes no hours. Leave out hours=.")
        if not before or not (before.served or before.paid):
            return
        if before.options.get(PACE.name, PACE.default) == lesson.option(PACE):
            return
        if pace_of(lesson).weekly_share is not None:
            raise Refusal(
                "Once there is progress, the pace can only change to upfront or flat, to pay it off."
            )
        lesson.change_training(served=ZERO)
        lesson.change_tally("roll", 0)
        lesson.say(f"It starts afresh, with {coins(before.paid)} off the price.")

    def demand(self, lesson: Lesson) -> Demand:
        return ON_THE_JOB if lesson.option(PACE) == "year" else super().demand(lesson)

    def fee(self, lesson: Lesson, demand: Demand) -> Decimal:
        training, share = lesson.training, pace_of(lesson).weekly_share
        if share is None:
            return ZERO if training.served else max(ZERO, lesson.world.rule(FULL_PRICE) - training.paid)
        return ZERO if training.served % WEEK else share * lesson.world.rule(FULL_PRICE)

    def stride(self, lesson: Lesson) -> int:
        served = int(lesson.training.served)
        if self.fee(lesson, self.demand(lesson)):
            return 1
        left = days_needed(lesson) - served
        return max(1, min(left, WEEK - served % WEEK) if pace_of(lesson).weekly_share else left)

    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        if self.serve(lesson, days) < days_needed(lesson):
            return None
        if self.rolls_ahead(lesson):
            return DueRoll(self.name, lesson.student.id, lesson.skill.name, "1d6", (), "over", TRAINED_FROM)
        become_trained(lesson)
        return None

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> None:
        if roll.passes(total):
            become_trained(lesson)
            return
        times = max(1, total + roll.score)
        lesson.change_tally("roll", times)
        lesson.say(f"It takes {count(times * pace_of(lesson).base_days, 'more day')}, with no further roll.")

    def rolls_ahead(self, lesson: Lesson) -> bool:
        return pace_of(lesson).rolled and not lesson.tally("roll")

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.training.served, days_needed(lesson), "days")

    def remarks(self, lesson: Lesson) -> list[str]:
        return [f"{coins(lesson.training.paid)} paid so far."] if lesson.training.paid else []
