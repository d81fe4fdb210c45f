"""Rights to buy a skill or a level: earning them, spending them, and their lapsing."""

from collections import Counter
from collections.abc import Iterable

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.text import count, number
from drillyard.rules.characters import ZERO
from drillyard.rules.effects import ChangeSubject, Effects, Say, SpendPoints
from drillyard.systems.gurps import messages, obstacles, study
from drillyard.systems.gurps.levels import level_with, standing, with_more_points
from drillyard.systems.gurps.state import GurpsLearner, GurpsSkill, Right, RightKind

USUAL_SESSIONS = 2  # This one and the next.


def counted(rights: Iterable[Right]) -> tuple[Right, ...]:
    """The same rights, oldest first, with like ones counted together."""
    times: Counter[Right] = Counter()
    for right in rights:
        times[replace(right, times=1)] += right.times
    return tuple(replace(right, times=total) for right, total in times.items() if total)


def earn_right(skill: GurpsSkill, kind: RightKind, sessions: int = USUAL_SESSIONS) -> Effects:
    """Rights to a level pile up. A right to the first purchase is only renewed."""
    kept = [right for right in skill.rights if kind == "level" or right.kind != kind]
    yield ChangeSubject(replace(skill, rights=counted([*kept, Right(kind, sessions)])))
    yield Say(messages.RIGHT_TO_LEVEL() if kind == "level" else messages.RIGHT_TO_SKILL())


def age_rights(skill: GurpsSkill) -> Effects:
    """What the end of a game session does to them."""
    kept = tuple(replace(right, sessions=right.sessions - 1) for right in skill.rights if right.sessions > 1)
    yield ChangeSubject(replace(skill, rights=kept))
    lapsed = sum(right.times for right in skill.rights if right.sessions <= 1)
    if lapsed:
        yield Say(messages.RIGHTS_LAPSE(rights=lapsed))


def buy(learner: GurpsLearner) -> Effects:
    """Buy the next level with study points if there are enough, or else with a right and character points."""
    skill = learner.subject
    now = standing(learner)
    if now.next_level is None:
        raise obstacles.no_next_level(learner).as_refusal()
    if skill.study_points >= study.price_in_study_points(learner):
        yield from study.convert(learner)
        return
    right = _right_to_use(learner)
    student = learner.student
    if student.points < now.price:
        raise Refusal(
            f"{skill.name} {now.next_level} costs {count(now.price, 'point')}; "
            f"{student.name} has {number(student.points)}."
        )
    bought = replace(skill, rights=counted([*skill.rights, replace(right, times=-1)]))
    bought = with_more_points(bought, now.price)
    level = level_with(learner, bought)
    if right.kind == "applied":
        bought = replace(bought, study_points=ZERO)
        said = messages.BUYS_APPLIED(
            skill=skill.name, level=level, price=now.price, study_points=skill.study_points
        )
    else:
        said = messages.BUYS(skill=skill.name, level=level, price=now.price)
    yield ChangeSubject(bought)
    yield SpendPoints(now.price)
    yield Say(said)


def _right_to_use(learner: GurpsLearner) -> Right:
    """The oldest that will do, and one that spares the study points if there is such a one."""
    skill = learner.subject
    kinds = ("level",) if skill.points else ("first", "applied")
    usable = [right for right in skill.rights if right.kind in kinds]
    if not usable:
        raise Refusal(
            f"{learner.student.name} has no right to buy {skill.name}. A stressful success with it earns one."
        )
    return min(usable, key=lambda right: right.kind == "applied")
