"""Entering or correcting a skill as the GM types it."""

from decimal import Decimal

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import count
from drillyard.base.value_types import HIGHEST_LEVEL, LEVEL, YES_NO, Amount, OrNone, Whole
from drillyard.rules.characters import ZERO
from drillyard.systems.gurps import obstacles, traits
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.levels import standing, with_points
from drillyard.systems.gurps.state import GurpsLearner, GurpsSkill
from drillyard.systems.gurps.study import self_schooling, with_schooling

SKILL_LEVEL = Parameter("level", OrNone(LEVEL), "The level. Its points are worked out, at no charge.")
POINTS = Parameter("points", Amount(0, 10_000), "Character points in the skill (GURPS).")
STUDY_POINTS = Parameter("study_points", Amount(0, 1_000_000), "Study points not yet converted (gurps3).")
BLOCKED = Parameter("blocked", YES_NO, "Whether it can only be learned with a teacher (gurps3).")
STUDY_HOURS = Parameter("study_hours", Amount(0, 1_000_000), "Learning hours toward the next point (gurps4).")
BONUS = Parameter("bonus", LEVEL, "Added to the level, defaults included (GURPS).")
TALENT = Parameter("talent", Whole(0, HIGHEST_LEVEL), "Adds to the level, and speeds learning (gurps4).")


def bonus_and_talent(learner: GurpsLearner) -> tuple[int, int]:
    """As they are shown and typed, which is with all that the character's traits give."""
    skill = learner.subject
    from_traits = traits.boost(learner, definition_of(learner))
    return skill.bonus + from_traits.levels - from_traits.talent, skill.talent + from_traits.talent


def entered(learner: GurpsLearner, arguments: Arguments) -> GurpsSkill:
    """The skill with each value that is given. A level is read after the bonuses that are part of it."""
    skill = _with_plain_values(learner, arguments)
    if SKILL_LEVEL in arguments:
        skill = _at_level(learner.with_subject(skill), arguments[SKILL_LEVEL])
    if POINTS in arguments:
        skill = with_points(skill, arguments[POINTS])
        _check_points(learner.with_subject(skill), arguments[POINTS], arguments.get(SKILL_LEVEL))
    if arguments.get(BLOCKED):
        if skill.points:
            raise Refusal(f"{learner.student.name} knows {skill.name}, so it cannot be blocked.")
        return replace(skill, blocked=True, rights=())
    return replace(skill, blocked=arguments.get_or(BLOCKED, skill.blocked))


def _with_plain_values(learner: GurpsLearner, arguments: Arguments) -> GurpsSkill:
    before = learner.subject
    bonus, talent = bonus_and_talent(learner)
    skill = replace(
        before,
        study_points=arguments.get_or(STUDY_POINTS, before.study_points),
        study_hours=arguments.get_or(STUDY_HOURS, before.study_hours),
        bonus=before.bonus + arguments.get_or(BONUS, bonus) - bonus,
        talent=before.talent + arguments.get_or(TALENT, talent) - talent,
    )
    if not skill.study_points:
        return replace(skill, schooling=())
    added = skill.study_points - before.study_points
    return with_schooling(skill, self_schooling(learner.settings, added)) if added > 0 else skill


def _at_level(learner: GurpsLearner, level: int | None) -> GurpsSkill:
    skill = replace(learner.subject, points=ZERO, relative=None)
    untrained = learner.with_subject(skill)
    now = standing(untrained)
    if level is None or level == now.default:
        return skill
    if now.scale is None:
        raise obstacles.no_next_level(untrained).as_refusal()
    if now.default is not None and level < now.default:
        raise Refusal(
            f"{learner.student.name} has {skill.name} at {now.default} by default, so it cannot be {level}."
        )
    if level > now.scale.highest:
        raise Refusal(
            f"{skill.name} cannot rise above {now.scale.highest}, its limit. "
            "Raise what it is based on, or add a bonus=."
        )
    if level < now.scale.first:
        return replace(skill, relative=level - now.scale.first)
    return with_points(skill, now.scale.points_for(level))


def _check_points(learner: GurpsLearner, points: Decimal, level_given: int | None) -> None:
    name = learner.subject.name
    now = standing(learner)
    if now.scale and 0 < points < now.scale.least:
        raise Refusal(f"{name} cannot be known with less than {count(now.scale.least, 'point')}.")
    would_be = f"With {count(points, 'point')}, {name} would be at {now.level}"
    if now.level is not None and now.level > HIGHEST_LEVEL:
        raise Refusal(f"{would_be}; the limit is {HIGHEST_LEVEL}.")
    if level_given not in (None, now.level):
        raise Refusal(f"{would_be}, not {level_given}. Give level= or points=, or add a bonus=.")
