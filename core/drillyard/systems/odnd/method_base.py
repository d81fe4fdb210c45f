"""What both OD&D methods share: the price, the training day, and interruption."""

from drillyard.base.frozen import replace
from drillyard.base.value_types import DAYS, HOURS, MOST_MONEY, Whole
from drillyard.rules.characters import Level
from drillyard.rules.effects import ChangeProgress, ChangeSubject, Effects, Say
from drillyard.rules.method import Demand, Method, Obstacle
from drillyard.rules.settings import house_rule
from drillyard.systems.odnd import messages
from drillyard.systems.odnd.state import TRAINED, Attendance, OdndLesson

FULL_PRICE = house_rule("odnd.price", Whole(1, MOST_MONEY), 1000, "The full price of a training, in coins.")
LEAST_HOURS = house_rule("odnd.least_hours", HOURS, 4, "The fewest hours that make a training day.")
INTERRUPTION = house_rule("odnd.interruption_days", DAYS, 7, "Idle days in a row that lose all progress.")


def become_trained(lesson: OdndLesson) -> Effects:
    yield ChangeSubject(replace(lesson.subject, grade=TRAINED))
    yield Say(messages.TRAINED(skill=lesson.subject.name))


class Course(Method[OdndLesson]):
    """Paid for in coins, needing no teacher, and lost if it stands idle for too long."""

    progress_type = Attendance
    side_effects = ()
    shared_keys = ("until", "days", "hours")
    house_rules = (FULL_PRICE, LEAST_HOURS, INTERRUPTION)

    def goal(self, lesson: OdndLesson) -> Level:
        return TRAINED

    def demand(self, lesson: OdndLesson) -> Demand:
        return Demand(least=lesson.settings.rule(LEAST_HOURS))

    def obstacle(self, lesson: OdndLesson) -> Obstacle | None:
        return None

    def attended(self, lesson: OdndLesson, days: int) -> Attendance:
        """The progress with these days and what they cost."""
        served = lesson.progress.served + days
        paid = lesson.progress.paid + days * self.fee(lesson)
        return replace(lesson.progress, served=served, paid=paid, idle=0)

    def days_to_interruption(self, lesson: OdndLesson) -> int | None:
        if not (lesson.progress.served or lesson.progress.paid):
            return None
        return max(1, lesson.settings.rule(INTERRUPTION) - lesson.progress.idle)

    def idle(self, lesson: OdndLesson, days: int) -> Effects:
        progress = lesson.progress
        idle = progress.idle + days
        if idle < lesson.settings.rule(INTERRUPTION):
            yield ChangeProgress(replace(progress, idle=idle))
        else:
            yield Say(messages.INTERRUPTED(days=progress.served, paid=progress.paid))
            yield ChangeProgress(Attendance())
