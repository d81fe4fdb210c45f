"""Research odds: each week's spending buys a chance."""

from decimal import Decimal

from drillyard.rules.errors import Refusal
from drillyard.rules.method import Demand, Lesson, Progress
from drillyard.rules.model import ZERO, Modifier, Training
from drillyard.rules.odnd.course import FULL_PRICE, WEEK, Course, become_trained
from drillyard.rules.params import Param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import PRICE
from drillyard.rules.wording import coins, number
from drillyard.rules.world import World

SPEND = Param("spend", PRICE, "Coins a week, from a hundredth of the full price to all of it.", required=True)
COMPARED_PERCENTAGES = (10, 20, 50, 100)


class Research(Course):
    name, title = "research", "Research odds"
    help = (
        "Pay on the first training day of each week. After its seventh roll 1d100: at or under the share of "
        "the full price that was paid, the character is trained. Otherwise another week begins."
    )
    options = (SPEND,)

    def variants(self, world: World) -> list[dict[str, str]]:
        hundredth = Decimal(world.rule(FULL_PRICE)) / 100
        return [{SPEND.name: number(hundredth * share)} for share in COMPARED_PERCENTAGES]

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        most = Decimal(lesson.world.rule(FULL_PRICE))
        if SPEND.name not in lesson.training.options or not most / 100 <= lesson.option(SPEND) <= most:
            raise Refusal(f"Research needs spend=, from {number(most / 100)} to {number(most)} coins a week.")

    def fee(self, lesson: Lesson, demand: Demand) -> Decimal:
        return ZERO if lesson.training.served else lesson.option(SPEND)

    def stride(self, lesson: Lesson) -> int:
        return WEEK - int(lesson.training.served) if lesson.training.served else 1

    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        if self.serve(lesson, days) < WEEK:
            return None
        paid = lesson.training.paid
        lesson.change_training(served=ZERO, paid=ZERO)
        chance = Modifier(int(100 * paid // lesson.world.rule(FULL_PRICE)), f"{coins(paid)} buys odds of")
        return DueRoll(self.name, lesson.student.id, lesson.skill.name, "1d100", (chance,))

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> None:
        if roll.passes(total):
            become_trained(lesson)

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.training.served, WEEK, "days")
