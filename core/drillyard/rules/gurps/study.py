"""Study points, in the third edition."""

from decimal import Decimal
from math import ceil

from drillyard.rules.errors import Refusal
from drillyard.rules.gurps.levels import gain_points, standing, why_no_next_level
from drillyard.rules.gurps.teachers import (
    Teacher,
    WithHiredGrades,
    blocked,
    cheapest_grade,
    teacher_of,
    unfit,
    wounds,
)
from drillyard.rules.learner import Learner
from drillyard.rules.method import Demand, Lesson, Obstacle, Progress
from drillyard.rules.model import Schooling, Training
from drillyard.rules.params import Param
from drillyard.rules.values import LEVEL, MOST_DAYS, YES_NO, Amount
from drillyard.rules.wording import count
from drillyard.rules.world import World, house_rule

TAUGHT_POINTS_AN_HOUR = Decimal("0.1")
SOLO_POINTS_AN_HOUR = Decimal("0.05")

STUDY_POINTS_PER_POINT = house_rule(
    "study.points_per_point", Amount(1, 1_000), 20, "Study points that are worth one character point."
)
SPENDS_POINTS = house_rule(
    "study.spends_points", YES_NO, "no", "Converting study points also spends earned character points."
)
SELF_LEVEL = house_rule("study.self_level", LEVEL, 12, "The teaching level of self-study, for apply.")
CONVERT = Param("convert", YES_NO, "With no, study points pile up until buy converts them.", "yes")
ANY_HOURS = Demand()


def price_in_study_points(learner: Learner) -> Decimal:
    return standing(learner).price * learner.world.rule(STUDY_POINTS_PER_POINT)


def convert(learner: Learner) -> None:
    """Turn study points into the next level."""
    price, study_price = standing(learner).price, price_in_study_points(learner)
    learner.change_skill(study_points=learner.skill.study_points - study_price)
    gain_points(learner, price)
    if learner.world.rule(SPENDS_POINTS):
        learner.points_spent += price
    learner.say(
        f"{count(study_price, 'study point')} become {count(price, 'character point')}: "
        f"{learner.skill.name} rises to {learner.level}."
    )


def self_schooling(world: World, points: Decimal) -> Schooling:
    return Schooling("self", points, world.rule(SELF_LEVEL))


def record_schooling(learner: Learner, latest: Schooling) -> None:
    """Remember who taught an unknown skill, which `apply` rolls against."""
    if learner.skill.points:
        return
    points, others = latest.points, []
    for earlier in learner.skill.schooling:
        if earlier.teacher == latest.teacher:
            points += earlier.points
        else:
            others.append(earlier)
    learner.change_skill(schooling=(*others, Schooling(latest.teacher, points, latest.level)))


class Study(WithHiredGrades):
    name, title, systems = "study", "Study", ("gurps3",)
    help = (
        "Ten hours with a teacher earn 1 study point, and ten alone earn half of one. Twenty are worth a "
        "character point, and turn into the next level as soon as they cover its price. "
        "A teacher never leads above his own level."
    )
    options = (CONVERT,)

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        teacher, goal = teacher_of(lesson), lesson.training.until
        if isinstance(teacher, Teacher) and goal is not None and int(goal) > teacher.level:
            obstacle = self._beyond(lesson, teacher, int(goal))
            raise Refusal(obstacle.text, reveals=obstacle.reveals)

    def demand(self, lesson: Lesson) -> Demand:
        return ANY_HOURS

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        teacher, next_level = teacher_of(lesson), standing(lesson).next_level
        if next_level is None:
            return Obstacle(why_no_next_level(lesson), forbids=True)
        if isinstance(teacher, Obstacle):
            return teacher
        if teacher is None:
            if lesson.skill.blocked:
                return blocked(lesson)
        elif next_level > teacher.level:
            return self._beyond(lesson, teacher, next_level)
        elif not lesson.option(CONVERT) and lesson.skill.study_points >= self._ceiling(lesson, teacher):
            return Obstacle(
                f"The study points already buy level {teacher.level}, all that {teacher.name} can give. "
                "Convert them with buy.",
                reveals=lesson.training.teacher,
            )
        return wounds(lesson) if lesson.student.wounded and lesson.definition.physical else None

    def _beyond(self, lesson: Lesson, teacher: Teacher, level: int) -> Obstacle:
        name, starts = lesson.skill.name, not lesson.skill.points and level == standing(lesson).next_level
        aim = f"start {name} at {level}" if starts else f"take {name} to {level}"
        return unfit(
            lesson,
            f"{lesson.student.name} would {aim}, "
            f"but {teacher.name} only knows it at {teacher.level}. "
            f"{cheapest_grade(lesson.world, level)}",
        )

    def _ceiling(self, lesson: Lesson, teacher: Teacher) -> Decimal:
        """The study points that would buy the teacher's level."""
        scale = standing(lesson).scale
        assert scale
        points = scale.points_for(teacher.level) - lesson.skill.points
        return points * lesson.world.rule(STUDY_POINTS_PER_POINT)

    def _earned_a_day(self, lesson: Lesson) -> Decimal:
        return lesson.hours * (TAUGHT_POINTS_AN_HOUR if self.is_taught(lesson) else SOLO_POINTS_AN_HOUR)

    def stride(self, lesson: Lesson) -> int:
        if lesson.option(CONVERT):
            wanted = price_in_study_points(lesson)
        elif isinstance(teacher := teacher_of(lesson), Teacher):
            wanted = self._ceiling(lesson, teacher)
        else:
            return MOST_DAYS
        return max(1, ceil((wanted - lesson.skill.study_points) / self._earned_a_day(lesson)))

    def work(self, lesson: Lesson, days: int) -> None:
        earned = days * self._earned_a_day(lesson)
        lesson.change_skill(study_points=lesson.skill.study_points + earned)
        if not lesson.skill.points:
            record_schooling(lesson, self._schooling(lesson, earned))
        while lesson.skill.study_points >= price_in_study_points(lesson) and self._may_convert(lesson):
            convert(lesson)

    def _schooling(self, lesson: Lesson, earned: Decimal) -> Schooling:
        teacher = teacher_of(lesson)
        if not isinstance(teacher, Teacher):
            return self_schooling(lesson.world, earned)
        who = lesson.training.teacher or lesson.teacher_name
        return Schooling(who, earned, min(teacher.level, teacher.teaching))

    def _may_convert(self, lesson: Lesson) -> bool:
        goal, teacher, next_level = lesson.training.until, teacher_of(lesson), standing(lesson).next_level
        if not lesson.option(CONVERT) or next_level is None:
            return False
        if isinstance(teacher, Teacher) and next_level > teacher.level:
            return False
        return goal is None or not lesson.has_reached(goal)

    def rolls_ahead(self, lesson: Lesson) -> bool:
        return False

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.skill.study_points, price_in_study_points(lesson), "study points")
