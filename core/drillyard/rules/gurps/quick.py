"""Quick Learning Under Pressure."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from drillyard.rules.errors import Refusal
from drillyard.rules.gurps.levels import attribute, gain_points, standing
from drillyard.rules.gurps.success import outcome, success_roll
from drillyard.rules.gurps.teachers import blocked
from drillyard.rules.method import Demand, Lesson, Method, Obstacle, Progress
from drillyard.rules.model import ZERO, Level, Modifier, Training
from drillyard.rules.rolls import SUCCESSES, DueRoll
from drillyard.rules.values import Whole
from drillyard.rules.wording import bracketed, count
from drillyard.rules.world import World, house_rule

PERIOD = {
    difficulty: house_rule(
        f"quick.period.{difficulty}",
        Whole(1, 365),
        days,
        f"Days in a learning period, for {difficulty} skills.",
    )
    for difficulty, days in {"easy": 2, "average": 4, "hard": 6, "very-hard": 16}.items()
}
ADVISED_CIRCUMSTANCES = 2
TAUGHT_DAY, UNTAUGHT_DAY = Decimal(1), Decimal("0.5")
NO_HOURS = Demand(free_hours=False)


def learning_modifiers(lesson: Lesson) -> Iterator[Modifier]:
    skill, student, circumstances = lesson.skill, lesson.student, lesson.tally("circumstances")
    yield Modifier(attribute(student, "IQ"), "IQ")
    if skill.attempts == 0:
        yield Modifier(-4, "first attempt")  # Everything is new, so circumstances add nothing.
    elif skill.attempts == 1:
        yield Modifier(-2, "second attempt")
    if skill.attempts and circumstances:
        yield Modifier(-2 * circumstances, count(circumstances, "new circumstance"))
    if skill.inspired:
        yield Modifier(1, "critical success last time")
    if student.eidetic and not lesson.definition.physical:
        yield Modifier(student.eidetic, "Eidetic Memory")


def declare_circumstance(lesson: Lesson, why: str) -> None:
    circumstances = lesson.tally("circumstances") + 1
    lesson.change_tally("circumstances", circumstances)
    effect = (
        f"{-2 * circumstances} on this period's roll"
        if lesson.skill.attempts
        else "no effect on a first attempt"
    )
    lesson.say(f"Major New Circumstance{bracketed(why)}: {effect}.")
    if circumstances > ADVISED_CIRCUMSTANCES:
        lesson.say(f"That makes {circumstances}; two is the advised limit.")


class QuickLearning(Method):
    name, title, systems = "quick", "Quick Learning Under Pressure", ("gurps3", "gurps4")
    help = (
        "Takes no hours. After each learning period (2, 4, 6 or 16 days by difficulty, twice that without a "
        "teacher) roll against IQ: -4 on the first attempt, -2 on the second, -2 for each Major New "
        "Circumstance. A success adds a level, up to the first level, which is then paid for."
    )
    affirms = "You affirm that survival depends on it, and that it is used hard: about two rolls a day."
    shared_keys = ("teacher", "until", "days", "fee")
    needs_adventure = True

    def hired_teachers(self, world: World) -> tuple[str, ...]:
        return ("npc",)

    def prepare(self, lesson: Lesson, before: Training | None) -> None:
        student, skill, now = lesson.student.name, lesson.skill.name, standing(lesson)
        if lesson.skill.points:
            raise Refusal(f"{student} already knows {skill}; Quick Learning is for new skills. Try study.")
        if now.default is None or now.scale is None or now.level is None:
            raise Refusal(f"{student} has no default in {skill} to learn quickly from. Try study.")
        if now.level >= now.scale.first:
            raise Refusal(
                f"{student} has {skill} at {now.level}, and Quick Learning stops at {now.scale.first}. "
                "Try study."
            )
        if lesson.training.until is not None and int(lesson.training.until) > now.scale.first:
            raise Refusal(f"Quick Learning leads only to the first level, {now.scale.first}. Lower until=.")
        new_fee = lesson.training.fee and not (before and before.fee == lesson.training.fee)
        if new_fee and not (lesson.teacher or lesson.training.hired):
            raise Refusal("In Quick Learning only a teacher is paid. Give teacher=, or leave fee= out.")
        same_teacher = before and before.teacher == lesson.training.teacher
        if lesson.teacher and not same_teacher and not self.is_taught(lesson):
            raise Refusal(
                f"{lesson.teacher.name} is no better at {skill} than {student}. Try teacher=npc.",
                reveals=lesson.teacher.id,
            )

    def default_goal(self, lesson: Lesson) -> None:
        """None is stored, so that the goal moves with the attribute."""

    def goal(self, lesson: Lesson) -> Level | None:
        scale, until = standing(lesson).scale, lesson.training.until
        if scale is None:
            return until
        return scale.first if until is None else min(int(until), scale.first)

    def demand(self, lesson: Lesson) -> Demand:
        return NO_HOURS

    def is_taught(self, lesson: Lesson) -> bool:
        if not lesson.teacher:
            return bool(lesson.training.hired)
        his, own = standing(lesson.as_for(lesson.teacher)).level, standing(lesson).level
        return his is not None and (own is None or his > own)

    def stays_behind(self, lesson: Lesson) -> bool:
        return False

    def obstacle(self, lesson: Lesson) -> Obstacle | None:
        if standing(lesson).level is None:
            return Obstacle(
                f"{lesson.skill.name} no longer has a default. Stop this, and study it.", forbids=True
            )
        if lesson.skill.blocked and not self.is_taught(lesson):
            return blocked(lesson)
        return None

    def fee(self, lesson: Lesson, demand: Demand) -> Decimal:
        return lesson.training.fee if lesson.training.fee and self.is_taught(lesson) else ZERO

    def _day(self, lesson: Lesson) -> Decimal:
        return TAUGHT_DAY if self.is_taught(lesson) else UNTAUGHT_DAY

    def _period(self, lesson: Lesson) -> int:
        return lesson.world.rule(PERIOD[lesson.definition.difficulty])

    def stride(self, lesson: Lesson) -> int:
        return max(1, ceil((self._period(lesson) - lesson.training.served) / self._day(lesson)))

    def work(self, lesson: Lesson, days: int) -> DueRoll | None:
        served = lesson.training.served + days * self._day(lesson)
        if served < self._period(lesson):
            lesson.change_training(served=served)
            return None
        roll = success_roll(self.name, lesson.student.id, lesson.skill.name, *learning_modifiers(lesson))
        lesson.change_training(served=ZERO, counts={})
        return roll

    def resolve(self, lesson: Lesson, roll: DueRoll, total: int) -> None:
        result, now, name = outcome(roll.score, total), standing(lesson), lesson.skill.name
        # Attempts after the second are all alike, so they are not told apart.
        lesson.change_skill(attempts=min(2, lesson.skill.attempts + 1), inspired=result == "critical success")
        if result == "critical failure":
            lesson.say(f"Nothing is lost, but rule a mishap, as for a critical failure at {name}.")
        if result not in SUCCESSES or now.level is None or now.scale is None:
            return
        if now.level + 1 < now.scale.first:
            lesson.change_skill(relative=now.level + 1 - now.scale.first)
            lesson.say(f"{name} rises to {lesson.level}.")
            if lesson.skill.inspired:
                lesson.say("The next attempt is at +1.")
        else:
            gain_points(lesson, now.price)
            lesson.points_spent += now.price
            lesson.say(f"{name} rises to {lesson.level}, and is bought for {count(now.price, 'point')}.")

    def progress(self, lesson: Lesson) -> Progress:
        return Progress(lesson.training.served, self._period(lesson), "days")

    def remarks(self, lesson: Lesson) -> list[str]:
        why = f"{lesson.teacher.name} has no more to teach" if lesson.teacher else "No teacher"
        remarks = [] if self.is_taught(lesson) else [f"{why}, so days count half."]
        if (price := standing(lesson).price) > lesson.student.points:
            remarks.append(f"The first level costs {count(price, 'point')}, which will be owed.")
        return remarks
