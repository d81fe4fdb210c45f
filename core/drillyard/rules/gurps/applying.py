"""Applying knowledge: trying in play a skill that has only been studied."""

from drillyard.rules.errors import Refusal
from drillyard.rules.gurps import play
from drillyard.rules.gurps.levels import (
    attribute,
    controlling_attribute,
    gain_points,
    level_in_play,
    standing,
    why_no_next_level,
)
from drillyard.rules.gurps.study import self_schooling
from drillyard.rules.gurps.success import outcome, success_roll
from drillyard.rules.gurps.teachers import GRADES
from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Modifier
from drillyard.rules.rolls import SUCCESSES, DueRoll
from drillyard.rules.system import PlayRule
from drillyard.rules.values import YES_NO, Whole
from drillyard.rules.wording import count, number
from drillyard.rules.world import house_rule

LEAST_STUDY_POINTS = 2
STUDY_POINTS_LOST = 2
RECALL_PENALTY = -4
PENALTY = {"easy": -4, "average": -5, "hard": -6, "very-hard": -7}
STUDY_BONUS_FROM = (4, 8, 12)

CRITICAL_BONUS = house_rule(
    "apply.critical_bonus", Whole(0, 10), 1, "Bonus to the skill roll after recalling a lesson critically."
)
BLOCKS = house_rule("apply.blocks", YES_NO, "no", "A critical failure at applying also blocks the skill.")


def recall_roll(learner: Learner, modifier: int, teaches: bool) -> DueRoll:
    student, skill = learner.student, learner.skill
    if student.system != "gurps3":
        raise Refusal("Only the third edition has apply. Try use.")
    if skill.points:
        raise Refusal(f"{student.name} already knows {skill.name}. Try use.")
    if standing(learner).next_level is None:
        raise Refusal(why_no_next_level(learner))
    if skill.study_points < LEAST_STUDY_POINTS:
        has = number(skill.study_points)
        raise Refusal(
            f"Applying {skill.name} takes {LEAST_STUDY_POINTS} study points; {student.name} has {has}."
        )
    alone = self_schooling(learner.world, ZERO)
    source = max(reversed(skill.schooling), key=lambda schooling: schooling.points, default=alone)
    return success_roll(
        "recall",
        student.id,
        skill.name,
        Modifier(source.level, "teaching level"),
        Modifier(RECALL_PENALTY, "recalling the lessons"),
        reveals=None if source.teacher in (alone.teacher, *GRADES) else source.teacher,
        modifier=modifier,
        teaches=int(teaches),
    )


def resolve_recall(learner: Learner, roll: DueRoll, total: int) -> DueRoll | None:
    result = outcome(roll.score, total)
    if result not in SUCCESSES:
        learner.say("The knowledge is no help this time.")
        if result == "critical failure" or standing(learner).default is None:
            learner.say("A turn is lost.")
        return None
    modifiers = applying_modifiers(learner)
    if result == "critical success" and learner.world.rule(CRITICAL_BONUS):
        modifiers.append(Modifier(learner.world.rule(CRITICAL_BONUS), "perfect recall"))
    modifiers += play.situation(roll.facts["modifier"])
    return success_roll("apply", roll.roller, learner.skill.name, *modifiers, teaches=roll.facts["teaches"])


def applying_modifiers(learner: Learner) -> list[Modifier]:
    """The attribute less its penalty, or the present level if that is higher, and what study adds."""
    definition, skill = learner.definition, learner.skill
    base, penalty = attribute(learner.student, definition.attribute), PENALTY[definition.difficulty]
    aptitude = controlling_attribute(learner.student, definition) - base
    level = level_in_play(learner)
    if level is not None and level > base + penalty + aptitude:
        modifiers = [Modifier(level, skill.name)]
    else:
        modifiers = [
            Modifier(base, definition.attribute),
            Modifier(penalty, f"{definition.difficulty} skill"),
        ]
        if aptitude:
            modifiers.append(Modifier(aptitude, "magical aptitude"))
    if bonus := sum(skill.study_points >= least for least in STUDY_BONUS_FROM):
        modifiers.append(Modifier(bonus, count(skill.study_points, "study point")))
    return modifiers


def resolve_applying(learner: Learner, roll: DueRoll, total: int) -> None:
    result, skill = outcome(roll.score, total), learner.skill
    if not roll.facts["teaches"] or skill.points:  # A secret roll may be revealed after the skill is bought.
        learner.say("No effect on learning.")
    elif result == "critical failure":
        learner.change_skill(study_points=max(ZERO, skill.study_points - STUDY_POINTS_LOST))
        learner.say(f"{STUDY_POINTS_LOST} study points are lost.")
        if learner.world.rule(BLOCKS):
            play.block(learner)
    elif skill.blocked:
        if play.lifts_block(learner, result):
            play.earn_right(learner, "applied")
    elif result == "critical success":
        gain_points(learner, standing(learner).price)
        learner.change_skill(study_points=ZERO)
        learner.say(f"{skill.name} is learned at {learner.level}, for the study points alone.")
    elif result == "success":
        play.earn_right(learner, "applied")


RULES = {
    "recall": PlayRule(
        resolve_recall,
        "To apply a studied skill, first roll against the teaching level -4 of whoever supplied the "
        "most study points. On a success the skill itself is rolled.",
    ),
    "apply": PlayRule(
        resolve_applying,
        "A studied skill is rolled at its attribute -4 to -7, +1 for each 4 study points up to +3. A success "
        "earns the right to buy it, a critical success gives it, and a critical failure loses 2 "
        "study points.",
    ),
}
