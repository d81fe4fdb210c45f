"""OD&D characters and skills, as the campaign sees them."""

from typing import Any

from drillyard.rules.errors import Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.model import Definition, Level
from drillyard.rules.params import Given, Param
from drillyard.rules.system import System
from drillyard.rules.values import Choice, Kind
from drillyard.rules.world import World

UNTRAINED, TRAINED = "untrained", "trained"
SKILL_LEVEL = Param("level", Choice(UNTRAINED, TRAINED), "Skills from a background are entered as trained.")


class Odnd(System):
    name, title = "odnd", "OD&D"
    skill_keys = (SKILL_LEVEL,)

    def definition(self, world: World, name: str) -> Definition:
        return Definition(self.name, name)

    def define(self, world: World, name: str, given: Given) -> Definition:
        raise Refusal(f"An OD&D skill needs no definition: train {name} as it is.")

    def describe(self, definition: Definition) -> str:
        return ""

    def level_kind(self, world: World) -> Kind[Any]:
        return SKILL_LEVEL.kind

    def level(self, learner: Learner) -> str:
        return learner.skill.grade or UNTRAINED

    def next_level(self, learner: Learner) -> str | None:
        return None if learner.skill.grade == TRAINED else TRAINED

    def rank(self, world: World, level: Level) -> int:
        return int(level == TRAINED)

    def enter(self, learner: Learner, given: Given) -> None:
        if SKILL_LEVEL in given:
            learner.change_skill(grade=given[SKILL_LEVEL])
