"""Research odds: each week's spending buys a chance."""

from decimal import Decimal

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Parameter
from drillyard.base.text import number
from drillyard.base.value_types import PRICE, WEEK
from drillyard.rules.characters import ZERO
from drillyard.rules.effects import ChangeProgress, Effects, Roll
from drillyard.rules.method import Gauge
from drillyard.rules.rolls import DueRoll, Modifier
from drillyard.rules.settings import Settings
from drillyard.rules.trainings import Training
from drillyard.systems.odnd.method_base import FULL_PRICE, Course, become_trained
from drillyard.systems.odnd.state import Attendance, OdndLesson, coins

SPEND = Parameter(
    "spend", PRICE, "Coins a week, from a hundredth of the full price to all of it.", required=True
)
COMPARED_PERCENTAGES = (10, 20, 50, 100)


class Research(Course):
    """Week after week, until a roll of 1d100 succeeds."""

    name = "research"
    title = "Research odds"
    help = (
        "Pay on the first training day of each week. After its seventh roll 1d100: at or under the share of "
        "the full price that was paid, the character is trained. Otherwise another week begins."
    )
    options = (SPEND,)

    def variants(self, settings: Settings) -> list[dict[str, str]]:
        hundredth = Decimal(settings.rule(FULL_PRICE)) / 100
        return [{SPEND.name: number(hundredth * share)} for share in COMPARED_PERCENTAGES]

    def check_terms(self, lesson: OdndLesson, before: Training[Attendance] | None) -> None:
        most = Decimal(lesson.settings.rule(FULL_PRICE))
        least = most / 100
        if SPEND.name not in lesson.training.options or not least <= lesson.option(SPEND) <= most:
            raise Refusal(
                f"Research needs a sum to spend, from {number(least)} to {number(most)} coins a week."
            )

    def fee(self, lesson: OdndLesson) -> Decimal:
        return ZERO if lesson.progress.served else lesson.option(SPEND)

    def days_until_change(self, lesson: OdndLesson) -> int:
        served = int(lesson.progress.served)
        return WEEK - served if served else 1

    def work(self, lesson: OdndLesson, days: int) -> Effects:
        progress = self.attended(lesson, days)
        if progress.served < WEEK:
            yield ChangeProgress(progress)
            return
        percentage = int(100 * progress.paid // lesson.settings.rule(FULL_PRICE))
        chance = Modifier(percentage, f"{coins(progress.paid)} buys odds of")
        yield ChangeProgress(Attendance())
        yield Roll(DueRoll(self.name, lesson.student.id, lesson.subject.name, "1d100", (chance,)))

    def resolve(self, lesson: OdndLesson, roll: DueRoll, total: int) -> Effects:
        if roll.passes(total):
            yield from become_trained(lesson)

    def effect_of_total(self, roll: DueRoll, total: int) -> bool:
        return roll.passes(total)

    def gauge(self, lesson: OdndLesson) -> Gauge:
        return Gauge(lesson.progress.served, WEEK, "days")
