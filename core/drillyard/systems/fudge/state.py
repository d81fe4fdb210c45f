"""What Fudge keeps about a skill and a training."""

from decimal import Decimal

from drillyard.rules.characters import ZERO, Character, Definition, Subject, SystemState, definition_id
from drillyard.rules.rule_inputs import Learner, Lesson
from drillyard.rules.trainings import Progress


class FudgeDefinition(Definition, frozen=True):
    """A skill's attribute sets its learning rate."""

    attribute: str = ""
    physical: bool = False


class FudgeSkill(Subject, frozen=True):
    """A level is saved as its word, so that a change of ladder loses nothing."""

    grade: str = ""
    task_points: int = 0


class Week(Progress, frozen=True):
    """The training days so far toward the next roll."""

    served: Decimal = ZERO
    rates: int = 0  # The sum of those days' learning rates.


FudgeCharacter = Character[SystemState, FudgeSkill]
FudgeLearner = Learner[SystemState, FudgeSkill]
FudgeLesson = Lesson[SystemState, FudgeSkill, Week]


def definition_of(learner: FudgeLearner) -> FudgeDefinition:
    """Fudge has no built-in skills, so each one on a sheet is defined in the campaign."""
    definition = learner.settings.definitions[definition_id(learner.student.system, learner.subject.name)]
    assert isinstance(definition, FudgeDefinition)
    return definition
