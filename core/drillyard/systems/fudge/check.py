"""The weekly check."""

from drillyard.rules.effects import Effects
from drillyard.rules.rolls import DueRoll, Modifier
from drillyard.systems.fudge.ladder import gain_level, level_of
from drillyard.systems.fudge.method_base import BEST_ROLL, Weekly, todays_rate
from drillyard.systems.fudge.state import FudgeLesson

ABOVE_LEVEL = 2


class WeeklyCheck(Weekly):
    """Each week's roll gains a level or nothing."""

    name = "check"
    title = "Weekly check"
    help = (
        "After each seven training days roll 4dF and add the lower of the learning rate and the student's "
        "level. Reaching that level +2 gains a level, so the chance is never above 15 in 81. The rate is the "
        "attribute, +1 for each bonus and -2 for each hindrance."
    )

    def least_rate(self, level: int) -> int:
        return level + ABOVE_LEVEL - BEST_ROLL

    def weekly_roll(self, lesson: FudgeLesson, rate: int, modifiers: tuple[Modifier, ...]) -> DueRoll:
        level = level_of(lesson)
        if rate > level:
            modifiers += (Modifier(level - rate, "wasted above own level"),)
        return DueRoll(
            purpose=self.name,
            roller=lesson.student.id,
            subject=lesson.subject.name,
            dice="4dF",
            modifiers=modifiers,
            reading="over",
            needs=level + ABOVE_LEVEL,
            reveals=lesson.training.teacher,
        )

    def resolve(self, lesson: FudgeLesson, roll: DueRoll, total: int) -> Effects:
        if roll.passes(total):
            yield from gain_level(lesson)

    def effect_of_total(self, roll: DueRoll, total: int) -> bool:
        return roll.passes(total)

    def remarks(self, lesson: FudgeLesson) -> list[str]:
        remarks = super().remarks(lesson)
        wasted = todays_rate(lesson).total - level_of(lesson)
        if wasted > 0:
            remarks.append(f"{wasted:+} of it is wasted: the chance is never above 15 in 81.")
        return remarks
