"""The obstacles that several methods meet: a block, wounds, and a skill that can rise no further."""

from drillyard.base.value_types import YES_NO
from drillyard.rules.method import Obstacle
from drillyard.rules.settings import house_rule
from drillyard.rules.wounds import stalled_by_wounds
from drillyard.systems.gurps import messages
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.levels import why_no_next_level
from drillyard.systems.gurps.state import GurpsLearner

WOUNDS_STALL = house_rule(
    "gurps.wounds_stall", YES_NO, "yes", "Wounds stall job, bootcamp, and study of a physical skill."
)


def blocked(learner: GurpsLearner) -> Obstacle:
    return Obstacle(messages.BLOCKED(skill=learner.subject.name), forbids=True)


def no_next_level(learner: GurpsLearner) -> Obstacle:
    return Obstacle(why_no_next_level(learner), forbids=True)


def wounds(learner: GurpsLearner) -> Obstacle | None:
    if learner.student.wounded and learner.settings.rule(WOUNDS_STALL):
        return stalled_by_wounds(learner.student, messages.WOUNDED)
    return None


def wounds_if_physical(learner: GurpsLearner) -> Obstacle | None:
    if learner.student.wounded and definition_of(learner).physical:
        return wounds(learner)
    return None
