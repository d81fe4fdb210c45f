"""What both Fudge methods share: training days that add up to a week with an average rate."""

from abc import abstractmethod
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from drillyard.rules.errors import Refusal
from drillyard.rules.fudge import ladder
from drillyard.rules.fudge.rate import AID, HINDRANCE, PRIVATE, SCHOOL, rate_modifiers, teacher_of
from drillyard.rules.method import Demand, Lesson, Method, Obstacle, Progress
from drillyard.rules.model import ZERO, Modifier, Training
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import HOURS
from drillyard.rules.world import World, house_rule

WEEK = 7
BEST_ROLL = 4
LEAST_HOURS = house_rule("fudge.least_hours", HOURS, 4, "The fewest hours that make a training day.")


def todays_rate(lesson: Lesson) -> list[Modifier]:
    teacher = teacher_of(lesson)
    return list(rate_modifiers(lesson, None if isinstance(teacher, Obstacle) else teacher))


def total(modifiers: Iterable[Modifier]) -> int:
    return sum([modifier.value for modifier in modifiers])


@cache
def _demand(least: Decimal, private: bool) -> Demand:
    return Demand(least=least, whole_day_of="teacher" if private else "nobody")


class Weekly(Method):
    systems = ("fudge",)
    options = (PRIVATE, AID, SCHOOL)

    @abstractmethod
    def least_rate(self, level: int) -> int:
        """The lowest rate at which the best roll still achieves something."""

    @abstractmethod
    def weekly_roll(self, lesson: Lesson, rate: list[Modifier]) -> DueRoll: ...

    def hired_teachers(self, world: World) -> tuple[str, ...]:
        return ladder.ladder(world).choices

    def variants(self, world: World) -> list[dict[str, str]]:
        return [{}, {PRIVATE.name: "yes"}]

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        if book := lesson.option(AID):
            ladder.ladder(lesson.world).parse(book)
        if lesson.option(PRIVATE) and not self.is_taught(lesson):
            if not before or before.options.get(PRIVATE.name) != "yes":
                raise Refusal("Private lessons need a teacher. Give teacher=, or leave out private=.")
            options = lesson.training.options  # They end with the teacher who gave them.
            lesson.change_training(options={key: options[key] for key in options if key != PRIVATE.name})

    def demand(self, lesson: Lesson) -> Demand:
        return _demand(lesson.world.rule(LEAST_HOURS), lesson.option(PRIVATE))

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        if ladder.next_word(lesson) is None:
            return Obstacle(f"{lesson.skill.name} is Legendary, and cannot be trained further.", forbids=True)
        if isinstance(teacher := teacher_of(lesson), Obstacle):
            return teacher
        if lesson.student.wounded and lesson.definition.physical:
            return Obstacle(f"{lesson.student.name} is wounded. It goes on once wounded=no.")
        rate, least = rate_modifiers(lesson, teacher), self.least_rate(ladder.level_of(lesson))
        if total(rate) >= least:
            return None
        hindrances = [m.label for m in rate[1:] if m.value == HINDRANCE and not m.label.startswith("already")]
        return Obstacle(
            f"No roll could succeed: the learning rate is {total(rate):+} and must be {least:+}. "
            "A better teacher, an aid or a school would help"
            + (f", or lifting a hindrance ({'; '.join(hindrances)})." if hindrances else "."),
            reveals=lesson.training.teacher,
        )

    def stride(self, lesson: Lesson) -> int:
        return WEEK - int(lesson.training.served)

    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        rate = todays_rate(lesson)
        served, rates = lesson.training.served + days, lesson.tally("rates") + days * total(rate)
        if served < WEEK:
            lesson.change_training(served=served, counts={"rates": rates})
            return None
        lesson.change_training(served=ZERO, counts={})
        if earlier := round(rates / WEEK) - total(rate):
            rate.append(Modifier(earlier, "earlier this week"))
        return self.weekly_roll(lesson, rate)

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.training.served, WEEK, "days")

    def remarks(self, lesson: Lesson) -> list[str]:
        return [f"Learning rate {ladder.word(lesson.world, total(todays_rate(lesson)))}."]
