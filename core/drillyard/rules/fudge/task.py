"""Learning as a task."""

from msgspec.structs import replace

from drillyard.rules.fudge.ladder import gain_level, level_of, next_word
from drillyard.rules.fudge.weekly import BEST_ROLL, Weekly
from drillyard.rules.method import Lesson, Progress
from drillyard.rules.model import Modifier
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import Whole
from drillyard.rules.world import house_rule

TABLE = {"Poor": 5, "Mediocre": 5, "Fair": 5, "Good": 10, "Great": 20, "Superb": 40, "Legendary": 80}
TO_REACH = {
    word: house_rule(f"task.points.{word.lower()}", Whole(1, 1_000), points, f"Task points to reach {word}.")
    for word, points in TABLE.items()
}


def points_needed(lesson: Lesson) -> int:
    return lesson.world.rule(TO_REACH[next_word(lesson) or "Legendary"])


class LearningTask(Weekly):
    name, title = "task", "Learning as a task"
    help = (
        "After each seven training days roll 4dF, add the learning rate and take off the student's level. "
        "The result goes to his task points, which gain the level at its value. A natural +4 earns one more "
        "roll, which counts only if it helps."
    )

    def least_rate(self, level: int) -> int:
        return level - BEST_ROLL + 1

    def weekly_roll(self, lesson: Lesson, rate: list[Modifier]) -> DueRoll:
        modifiers = (*rate, Modifier(-level_of(lesson), f"own level {lesson.level}"))
        return DueRoll(
            self.name, lesson.student.id, lesson.skill.name, "4dF", modifiers, "add",
            reveals=lesson.training.teacher,
        )  # fmt: skip

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> DueRoll | None:
        extra = "extra" in roll.facts
        result = max(0, total + roll.score) if extra else total + roll.score
        points, needed = max(0, lesson.skill.task_points + result), points_needed(lesson)
        lesson.change_skill(task_points=points)
        lesson.say(f"{result:+} brings the task points to {points}, of {needed} needed.")
        if points >= needed:
            gain_level(lesson)
        elif total == BEST_ROLL and not extra:
            lesson.say("A natural +4 earns one more roll.")
            return replace(roll, facts={"extra": 1})
        return None

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.skill.task_points, points_needed(lesson), "task points")
