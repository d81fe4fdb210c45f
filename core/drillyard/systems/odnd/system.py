"""OD&D characters and skills, as the campaign sees them."""

from decimal import Decimal
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.value_types import Choice, ValueType
from drillyard.rules.characters import Definition, Level, SystemState
from drillyard.rules.settings import Settings
from drillyard.rules.system import System
from drillyard.systems.odnd.paced_training import PacedTraining
from drillyard.systems.odnd.research import Research
from drillyard.systems.odnd.state import TRAINED, UNTRAINED, OdndLearner, OdndSkill, coins

SKILL_LEVEL = Parameter(
    "level", Choice(UNTRAINED, TRAINED), "Skills from a background are entered as trained."
)


class Odnd(System[SystemState, OdndSkill, Definition]):
    """Any name is a skill, and a character is trained in it or not."""

    name = "odnd"
    title = "OD&D"
    state_type = SystemState
    subject_type = OdndSkill
    definition_type = Definition
    methods = (PacedTraining(), Research())
    skill_keys = (SKILL_LEVEL,)

    def show_money(self, amount: Decimal) -> str:
        return coins(amount)

    def definition(self, settings: Settings, name: str) -> Definition:
        return Definition(self.name, name)

    def define(self, name: str, arguments: Arguments) -> Definition:
        raise Refusal(f"An OD&D skill needs no definition: train {name} as it is.")

    def level_type(self, settings: Settings) -> ValueType[Any]:
        return SKILL_LEVEL.type

    def level(self, learner: OdndLearner) -> str:
        return learner.subject.grade or UNTRAINED

    def next_level(self, learner: OdndLearner) -> str | None:
        return None if learner.subject.grade == TRAINED else TRAINED

    def rank(self, settings: Settings, level: Level) -> int:
        return int(level == TRAINED)

    def level_of_rank(self, settings: Settings, rank: int) -> str:
        return TRAINED if rank > 0 else UNTRAINED

    def enter(self, learner: OdndLearner, arguments: Arguments) -> OdndSkill:
        return replace(learner.subject, grade=arguments.get_or(SKILL_LEVEL, learner.subject.grade))
