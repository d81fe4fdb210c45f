"""Using a skill in play, the rights that this earns, and buying levels with them."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from drillyard.rules.errors import Refusal
from drillyard.rules.gurps import study
from drillyard.rules.gurps.levels import attribute, gain_points, level_in_play, standing, why_no_next_level
from drillyard.rules.gurps.success import outcome, success_roll
from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Modifier, Right
from drillyard.rules.rolls import SUCCESSES, DueRoll
from drillyard.rules.system import PlayRule
from drillyard.rules.values import YES_NO
from drillyard.rules.wording import count, number
from drillyard.rules.world import house_rule

NATURALS = house_rule("use.naturals", YES_NO, "yes", "A critical success from default gives the skill free.")
BLOCKS = house_rule("use.blocks", YES_NO, "yes", "A critical failure from default blocks the skill.")
EIDETIC_REVIEW_BONUS = 5


def situation(modifier: int) -> list[Modifier]:
    return [Modifier(modifier, "situation")] if modifier else []


def use_roll(learner: Learner, modifier: int, teaches: bool, order: int) -> DueRoll:
    """`teaches` is false for a roll with no effect on learning; `order` places it among this session's."""
    name, level = learner.skill.name, level_in_play(learner)
    if level is None:
        raise Refusal(f"{learner.student.name} has no level in {name}, so it cannot be used.")
    modifiers = (Modifier(level, name), *situation(modifier))
    return success_roll("use", learner.student.id, name, *modifiers, teaches=int(teaches), order=order)


def resolve_use(learner: Learner, roll: DueRoll, total: int) -> None:
    result, skill = outcome(roll.score, total), learner.skill
    if not roll.facts["teaches"]:
        learner.say("No effect on learning.")
    elif skill.points:
        if result in SUCCESSES:
            earn_right(learner, "level")
    elif learner.student.system == "gurps4":
        learner.change_skill(tried=skill.tried or roll.facts["order"])
        learner.say("An IQ roll to learn it is due at the end of the session.")
    elif result == "critical failure":
        if learner.world.rule(BLOCKS):
            block(learner)
    elif skill.blocked:
        if lifts_block(learner, result):
            earn_right(learner, "first")
    elif result == "critical success" and learner.world.rule(NATURALS):
        gain_points(learner, standing(learner).price)
        learner.say(f"A natural: {skill.name} is learned at {learner.level}, free.")
    elif result in SUCCESSES:
        earn_right(learner, "first")


def block(learner: Learner) -> None:
    learner.change_skill(blocked=True, rights=())
    learner.say(f"{learner.skill.name} is blocked: it now takes a teacher, or a critical success.")


def lifts_block(learner: Learner, result: str) -> bool:
    if result == "critical success":
        learner.change_skill(blocked=False)
        learner.say("The block is lifted.")
    elif result == "success":
        learner.say(f"{learner.skill.name} is blocked, so this earns nothing.")
    return not learner.skill.blocked


def earn_right(learner: Learner, kind: Literal["first", "applied", "level"], sessions: int = 2) -> None:
    # Rights to a level pile up; a right to the first purchase is only renewed.
    kept = tuple(right for right in learner.skill.rights if kind == "level" or right.kind != kind)
    learner.change_skill(rights=counted([*kept, Right(kind, sessions)]))
    learner.say(f"Earns the right to buy {'a level' if kind == 'level' else 'the skill'}.")


def counted(rights: Iterable[Right]) -> tuple[Right, ...]:
    """The same rights, oldest first, with like ones counted together."""
    times: Counter[Right] = Counter()
    for right in rights:
        times[replace(right, times=1)] += right.times
    return tuple(replace(right, times=total) for right, total in times.items() if total)


def buy(learner: Learner) -> None:
    student, skill, now = learner.student, learner.skill, standing(learner)
    if now.next_level is None:
        raise Refusal(why_no_next_level(learner))
    if skill.study_points >= study.price_in_study_points(learner):
        study.convert(learner)
        return
    kinds = ("level",) if skill.points else ("first", "applied")
    usable = [right for right in skill.rights if right.kind in kinds]
    if not usable:
        raise Refusal(
            f"{student.name} has no right to buy {skill.name}. A stressful success with it earns one."
        )
    price = count(now.price, "point")
    if student.points < now.price:
        raise Refusal(
            f"{skill.name} {now.next_level} costs {price}; {student.name} has {number(student.points)}."
        )
    right = min(usable, key=lambda right: right.kind == "applied")  # The oldest, sparing study points.
    learner.change_skill(rights=counted([*skill.rights, replace(right, times=-1)]))
    if right.kind == "applied":
        learner.change_skill(study_points=ZERO)
        price += f" and {count(skill.study_points, 'study point')}"
    gain_points(learner, now.price)
    learner.points_spent += now.price
    learner.say(f"Buys {skill.name} at {learner.level} for {price}.")


def age_rights(learner: Learner) -> None:
    """Apply the end of a game session."""
    rights = learner.skill.rights
    kept = tuple(replace(right, sessions=right.sessions - 1) for right in rights if right.sessions > 1)
    learner.change_skill(rights=kept)
    if lapsed := sum(right.times for right in rights if right.sessions <= 1):
        learner.say(f"{count(lapsed, 'right')} to buy lapsed.")


def review_roll(learner: Learner) -> DueRoll:
    """The fourth edition's IQ roll for a skill that was used from default."""
    student = learner.student
    memory = [Modifier(EIDETIC_REVIEW_BONUS * student.eidetic, "Eidetic Memory")] if student.eidetic else []
    return success_roll(
        "review", student.id, learner.skill.name, Modifier(attribute(student, "IQ"), "IQ"), *memory
    )


def resolve_review(learner: Learner, roll: DueRoll, total: int) -> None:
    learner.change_skill(tried=0)
    if outcome(roll.score, total) in SUCCESSES:
        earn_right(learner, "first", sessions=1)


RULES = {
    "use": PlayRule(
        resolve_use,
        "A stressful success earns the right to buy the skill, or a level in it, for this session "
        "and the next. From default in the third edition, a critical success gives the skill free, and a "
        "critical failure blocks it.",
    ),
    "review": PlayRule(
        resolve_review,
        "A skill used under stress from default earns one IQ roll at the end of the session. A success gives "
        "the right to buy it until the next session ends.",
    ),
}
