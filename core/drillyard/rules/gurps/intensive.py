"""Intensive Training: a drill during an adventure, which lends levels."""

from drillyard.rules.errors import Refusal
from drillyard.rules.gurps.levels import gain_points, known_level, level_in_play, standing
from drillyard.rules.gurps.success import margin, outcome, success_roll
from drillyard.rules.gurps.teachers import teaching_skill, unfit
from drillyard.rules.method import Demand, Lesson, Method, Obstacle, Progress
from drillyard.rules.model import Drill, Modifier, Training
from drillyard.rules.rolls import SUCCESSES, DueRoll
from drillyard.rules.values import DAYS, YES_NO
from drillyard.rules.world import house_rule

BELOW_TEACHER = 4
USUAL_DAYS = house_rule("intensive.days", DAYS, 1, "Days that a drill lasts, unless days= is given.")
ON_LOAN = house_rule("intensive.loan", YES_NO, "yes", "A drilled level lapses. With no, it is kept for good.")
NO_HOURS = Demand(free_hours=False)


def limit(lesson: Lesson) -> int | None:
    """The highest level that the teacher can drill anyone to, if he knows the skill."""
    level = known_level(lesson.as_for(lesson.teacher)) if lesson.teacher else None
    return None if level is None else level - BELOW_TEACHER


def keep_for_good(lesson: Lesson, level: int) -> None:
    if not (scale := standing(lesson).scale):
        return  # A maneuver whose skill he no longer knows.
    if level < scale.first:
        lesson.change_skill(relative=level - scale.first)
    else:
        gain_points(lesson, scale.points_for(level) - lesson.skill.points)


class IntensiveTraining(Method):
    name, title, systems = "intensive", "Intensive Training", ("gurps3", "gurps4")
    help = (
        "Takes no hours. On the last day the teacher rolls Teaching once for the class, and each student "
        "rises by the margin, to at most the teacher's level -4. The level is a loan: it lapses at "
        "end-adventure, or when a drill raises another skill."
    )
    shared_keys = ("teacher", "days", "fee")
    needs_adventure = True
    one_at_a_time = True

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        if lesson.definition.kind == "spell":
            raise Refusal(f"{lesson.skill.name} is a spell, and spells cannot be drilled.")
        if before and before.days == before.days_done and lesson.training.days != before.days:
            raise Refusal("The drill's days are over, and its roll waits. Answer that with rolled.")
        if lesson.training.days is None:
            lesson.change_training(days=lesson.world.rule(USUAL_DAYS))

    def default_goal(self, lesson: Lesson) -> None:
        """A drill ends with its days, whatever was rolled."""

    def demand(self, lesson: Lesson) -> Demand:
        return NO_HOURS

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        student, skill = lesson.student.name, lesson.skill.name
        level, most = level_in_play(lesson), limit(lesson)
        if level is None:
            return Obstacle(
                f"{student} has no level in {skill} for a drill to raise. Try study.", forbids=True
            )
        if not lesson.teacher:
            return Obstacle(f"A drill needs a teacher on the roster who knows {skill}.", forbids=True)
        if most is None:
            return unfit(lesson, f"{lesson.teacher.name} does not know {skill}. Choose another teacher.")
        if level >= most:
            return unfit(
                lesson,
                f"{student} has {skill} at {level}, and {lesson.teacher.name} can only drill it to {most}. "
                "Find a better teacher.",
            )
        return None

    def stride(self, lesson: Lesson) -> int:
        return max(1, (lesson.training.days or 1) - lesson.training.days_done)

    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        most = limit(lesson)
        if days < self.stride(lesson) or not lesson.teacher or most is None:
            return None
        teaching = Modifier(teaching_skill(lesson), "Teaching")
        teacher = lesson.teacher.id
        return success_roll(self.name, teacher, lesson.skill.name, teaching, reveals=teacher, limit=most)

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> None:
        before, name = level_in_play(lesson), lesson.skill.name
        gain = margin(roll.score, total) if outcome(roll.score, total) in SUCCESSES else 0
        if before is None or not gain or before >= roll.facts["limit"]:
            lesson.say(f"The drill adds nothing to {name}.")
            return
        level = min(before + gain, roll.facts["limit"])
        if lesson.world.rule(ON_LOAN):
            if lesson.drill and lesson.drill.skill != lesson.training.skill:
                lesson.say("The earlier drill lapses.")
            lesson.drill = Drill(lesson.training.skill, level)
            lesson.say(f"{name} is drilled to {level}, until the adventure ends.")
        else:
            keep_for_good(lesson, level)
            lesson.say(f"{name} is drilled to {lesson.level}.")

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.training.days_done, lesson.training.days or 1, "days")
