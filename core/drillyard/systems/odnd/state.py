"""What OD&D keeps about a skill and a training."""

from decimal import Decimal

from drillyard.base.text import grouped
from drillyard.rules.characters import ZERO, Subject, SystemState
from drillyard.rules.rule_inputs import Learner, Lesson
from drillyard.rules.trainings import Progress

UNTRAINED = "untrained"
TRAINED = "trained"


class OdndSkill(Subject, frozen=True):
    """A character is trained in it or not."""

    grade: str = ""


class Attendance(Progress, frozen=True):
    """The time and the coins that an interruption would lose."""

    served: Decimal = ZERO
    paid: Decimal = ZERO
    idle: int = 0  # Days in a row without training.
    roll: int = 0  # In paced training, what the die showed: so many base times more.


OdndLearner = Learner[SystemState, OdndSkill]
OdndLesson = Lesson[SystemState, OdndSkill, Attendance]


def coins(amount: Decimal) -> str:
    return f"{grouped(amount)} {'coin' if abs(amount) == 1 else 'coins'}"
