"""Learning as a task."""

from drillyard.base.frozen import replace
from drillyard.base.value_types import Whole
from drillyard.rules.effects import ChangeSubject, Effects, Roll, Say
from drillyard.rules.method import Gauge
from drillyard.rules.rolls import DueRoll, Modifier
from drillyard.rules.settings import house_rule
from drillyard.systems.fudge import messages
from drillyard.systems.fudge.ladder import gain_level, level_of, next_word, word_for
from drillyard.systems.fudge.method_base import BEST_ROLL, Weekly
from drillyard.systems.fudge.state import FudgeLesson

USUAL_POINTS = {"Poor": 5, "Mediocre": 5, "Fair": 5, "Good": 10, "Great": 20, "Superb": 40, "Legendary": 80}
POINTS_TO_REACH = {
    word: house_rule(f"task.points.{word.lower()}", Whole(1, 1_000), points, f"Task points to reach {word}.")
    for word, points in USUAL_POINTS.items()
}


def points_needed(lesson: FudgeLesson) -> int:
    return lesson.settings.rule(POINTS_TO_REACH[next_word(lesson) or "Legendary"])


class LearningTask(Weekly):
    """Each week's roll adds task points, or takes some away."""

    name = "task"
    title = "Learning as a task"
    help = (
        "After each seven training days roll 4dF, add the learning rate and take off the student's level. "
        "The result goes to the task points, which gain the level at its value. A natural +4 earns one more "
        "roll, which counts only if it helps."
    )
    house_rules = (*Weekly.house_rules, *POINTS_TO_REACH.values())

    def least_rate(self, level: int) -> int:
        return level - BEST_ROLL + 1

    def weekly_roll(self, lesson: FudgeLesson, rate: int, modifiers: tuple[Modifier, ...]) -> DueRoll:
        level = level_of(lesson)
        own_level = Modifier(-level, f"own level {word_for(lesson.settings, level)}")
        return DueRoll(
            purpose=self.name,
            roller=lesson.student.id,
            subject=lesson.subject.name,
            dice="4dF",
            modifiers=(*modifiers, own_level),
            reading="add",
            reveals=lesson.training.teacher,
        )

    def resolve(self, lesson: FudgeLesson, roll: DueRoll, total: int) -> Effects:
        is_extra = "extra" in roll.facts
        result = total + roll.score
        if is_extra:
            result = max(0, result)
        points = max(0, lesson.subject.task_points + result)
        needed = points_needed(lesson)
        yield ChangeSubject(replace(lesson.subject, task_points=points))
        yield Say(messages.TASK_POINTS(result=result, points=points, needed=needed))
        if points >= needed:
            yield from gain_level(lesson)
        elif total == BEST_ROLL and not is_extra:
            yield Say(messages.EXTRA_ROLL())
            yield Roll(replace(roll, facts={"extra": 1}))

    def gauge(self, lesson: FudgeLesson) -> Gauge:
        return Gauge(lesson.subject.task_points, points_needed(lesson), "task points")
