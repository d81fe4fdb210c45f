"""What both OD&D methods share: the price, the training day, and interruption."""

from decimal import Decimal

from drillyard.rules.method import Demand, Lesson, Method, Obstacle
from drillyard.rules.model import ZERO, Level
from drillyard.rules.odnd.system import TRAINED
from drillyard.rules.values import DAYS, HOURS, MOST_MONEY, Whole
from drillyard.rules.wording import coins, count
from drillyard.rules.world import house_rule

WEEK = 7
FULL_PRICE = house_rule("odnd.price", Whole(1, MOST_MONEY), 1000, "The full price of a training, in coins.")
LEAST_HOURS = house_rule("odnd.least_hours", HOURS, 4, "The fewest hours that make a training day.")
INTERRUPTION = house_rule("odnd.interruption_days", DAYS, 7, "Idle days in a row that lose all progress.")


def become_trained(lesson: Lesson) -> None:
    lesson.change_skill(grade=TRAINED)
    lesson.say(f"Now trained in {lesson.skill.name}.")


class Course(Method):
    systems = ("odnd",)
    shared_keys = ("until", "days", "hours")

    def goal(self, lesson: Lesson) -> Level:
        return TRAINED

    def demand(self, lesson: Lesson) -> Demand:
        return Demand(least=lesson.world.rule(LEAST_HOURS))

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        return None

    def serve(self, lesson: Lesson, days: int) -> Decimal:
        """Note the days and what they cost, and return the days served so far."""
        training = lesson.training
        paid = training.paid + days * self.fee(lesson, self.demand(lesson))
        lesson.change_training(served=training.served + days, paid=paid)
        if "idle" in training.counts:
            lesson.change_tally("idle", 0)
        return lesson.training.served

    def days_to_interruption(self, lesson: Lesson) -> int | None:
        if not (lesson.training.served or lesson.training.paid):
            return None
        return max(1, lesson.world.rule(INTERRUPTION) - lesson.tally("idle"))

    def idle(self, lesson: Lesson) -> None:
        left, training = self.days_to_interruption(lesson), lesson.training
        if left == 1:
            lesson.say(f"Interrupted: {count(training.served, 'day')} and {coins(training.paid)} are lost.")
            lesson.change_training(served=ZERO, paid=ZERO, counts={})
        elif left:
            lesson.change_tally("idle", lesson.tally("idle") + 1)
