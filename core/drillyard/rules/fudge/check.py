"""The weekly check."""

from drillyard.rules.fudge.ladder import gain_level, level_of
from drillyard.rules.fudge.weekly import BEST_ROLL, Weekly, todays_rate, total
from drillyard.rules.method import Lesson
from drillyard.rules.model import Modifier
from drillyard.rules.rolls import DueRoll

ABOVE_LEVEL = 2


class WeeklyCheck(Weekly):
    name, title = "check", "Weekly check"
    help = (
        "After each seven training days roll 4dF and add the lower of the learning rate and the student's "
        "level. Reaching his level +2 gains a level, so the chance is never above 15 in 81. The rate is the "
        "attribute, +1 for each bonus and -2 for each hindrance."
    )

    def least_rate(self, level: int) -> int:
        return level + ABOVE_LEVEL - BEST_ROLL

    def weekly_roll(self, lesson: Lesson, rate: list[Modifier]) -> DueRoll:
        level = level_of(lesson)
        if total(rate) > level:
            rate = [*rate, Modifier(level - total(rate), "wasted above own level")]
        return DueRoll(
            self.name, lesson.student.id, lesson.skill.name, "4dF", tuple(rate), "over", level + ABOVE_LEVEL,
            reveals=lesson.training.teacher,
        )  # fmt: skip

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> None:
        if roll.passes(total):
            gain_level(lesson)

    def remarks(self, lesson: Lesson) -> list[str]:
        wasted = total(todays_rate(lesson)) - level_of(lesson)
        cap = [f"{wasted:+} of it is wasted: the chance is never above 15 in 81."] if wasted > 0 else []
        return super().remarks(lesson) + cap
