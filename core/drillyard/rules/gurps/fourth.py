"""Learning by the hour, in the fourth edition: study, the job, and bootcamp."""

from abc import abstractmethod
from decimal import Decimal
from math import ceil

from drillyard.rules.gurps.levels import gain_points, standing, why_no_next_level
from drillyard.rules.gurps.teachers import Teacher, WithHiredGrades, cheapest_grade, teacher_of, unfit, wounds
from drillyard.rules.method import Demand, Lesson, Method, Obstacle, Progress
from drillyard.rules.wording import count

HOURS_PER_POINT = 200
FEWEST_HOURS_PER_POINT = 120
HOURS_SAVED_PER_TALENT = 20

ALONE = Demand()
TAUGHT = Demand(full_day=Decimal(8), allowance="lessons")
AT_WORK = Demand(free_hours=False, full_day=Decimal(8), allowance="learning at work")
IN_CAMP = Demand(full_day=Decimal(16), whole_day_of="both")
QUARTER, HALF, WHOLE, DOUBLE = map(Decimal, ("0.25", "0.5", "1", "2"))


def hours_per_point(lesson: Lesson) -> int:
    talent = lesson.skill.talent + (lesson.student.magery if lesson.definition.kind == "spell" else 0)
    usual = max(FEWEST_HOURS_PER_POINT, HOURS_PER_POINT - HOURS_SAVED_PER_TALENT * talent)
    return lesson.skill.hours_per_point or usual


def outclassed(lesson: Lesson, teacher: Teacher, needs: str, level: int) -> Obstacle:
    points = "" if teacher.points is None else f" with {count(teacher.points, 'point')}"
    return unfit(
        lesson,
        f"{teacher.name} knows {lesson.skill.name} at {teacher.level}{points}, but needs {needs} "
        f"{lesson.student.name}'s. {cheapest_grade(lesson.world, level)}",
    )


class Hourly(Method):
    systems = ("gurps4",)

    @abstractmethod
    def worth(self, lesson: Lesson) -> Decimal:
        """The learning hours that one hour counts for."""

    @abstractmethod
    def lack(self, lesson: Lesson) -> Obstacle | None:
        """What this method needs today and does not have."""

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        if standing(lesson).next_level is None:
            return Obstacle(why_no_next_level(lesson), forbids=True)
        return self.lack(lesson)

    def stride(self, lesson: Lesson) -> int:
        missing = hours_per_point(lesson) - lesson.skill.study_hours
        return max(1, ceil(missing / (lesson.hours * self.worth(lesson))))

    def work(self, lesson: Lesson, days: int) -> None:
        hours = lesson.skill.study_hours + days * lesson.hours * self.worth(lesson)
        per_point = hours_per_point(lesson)
        points, rest = divmod(hours, per_point)
        lesson.change_skill(study_hours=rest)
        if points:
            before, name = lesson.level, lesson.skill.name
            gain_points(lesson, points)
            held = f"has {count(lesson.skill.points, 'point')}, not yet enough for the next level"
            result = held if lesson.level == before else f"rises to {lesson.level}"
            lesson.say(f"{count(points * per_point, 'hour')} make {count(points, 'point')}: {name} {result}.")

    def rolls_ahead(self, lesson: Lesson) -> bool:
        return False

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.skill.study_hours, hours_per_point(lesson), "hours")


class HourlyStudy(Hourly, WithHiredGrades):
    name, title = "study", "Study"
    help = (
        "A point takes 200 learning hours, less with Talent. An hour alone counts half; an hour with a "
        "teacher counts in full, up to 8 a day. He needs Teaching 12, and a level or points at least "
        "the student's."
    )

    def demand(self, lesson: Lesson) -> Demand:
        return TAUGHT if self.is_taught(lesson) else ALONE

    def worth(self, lesson: Lesson) -> Decimal:
        return WHOLE if self.is_taught(lesson) else HALF

    def lack(self, lesson: Lesson) -> Obstacle | None:
        teacher = teacher_of(lesson)
        if isinstance(teacher, Obstacle):
            return teacher
        if teacher and (level := standing(lesson).level) is not None:
            enough_points = teacher.points is not None and teacher.points >= lesson.skill.points
            if teacher.level < level and not enough_points:
                return outclassed(lesson, teacher, "a level or points at least", level)
        return wounds(lesson) if lesson.student.wounded and lesson.definition.physical else None


class OnTheJob(Hourly):
    name, title = "job", "Learning on the job"
    help = "With the status job, up to 8 working hours a day count a quarter each, besides the free hours."
    shared_keys = ("until", "days", "hours")

    def demand(self, lesson: Lesson) -> Demand:
        return AT_WORK

    def worth(self, lesson: Lesson) -> Decimal:
        return QUARTER

    def lack(self, lesson: Lesson) -> Obstacle | None:
        if lesson.student.status != "job":
            return Obstacle(f"{lesson.student.name} needs status=job to learn on the job.", forbids=True)
        return wounds(lesson)


class Bootcamp(Hourly, WithHiredGrades):
    name, title = "bootcamp", "Bootcamp"
    help = (
        "Up to 16 hours a day count double, and take the whole day of student and teacher. Both must be "
        "free. The teacher needs Teaching 12, and both a level and points above the student's."
    )

    def demand(self, lesson: Lesson) -> Demand:
        return IN_CAMP

    def worth(self, lesson: Lesson) -> Decimal:
        return DOUBLE

    def lack(self, lesson: Lesson) -> Obstacle | None:
        teacher, level = teacher_of(lesson), standing(lesson).level
        if teacher is None:
            return Obstacle("A bootcamp needs a teacher. Give teacher=.", forbids=True)
        if isinstance(teacher, Obstacle):
            return teacher
        for person in (lesson.student, lesson.teacher):
            if person and person.status != "free":
                text = f"{person.name} needs status=free for a bootcamp."
                return Obstacle(text, forbids=True, reveals=person.id)
        too_few_points = teacher.points is not None and teacher.points <= lesson.skill.points
        if too_few_points or (level is not None and teacher.level <= level):
            return outclassed(lesson, teacher, "both a level and points above", (level or 0) + 1)
        return wounds(lesson)
