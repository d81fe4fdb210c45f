"""The scratch copy of one character's skill that a rule works on."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from drillyard.rules.model import ZERO, Character, Definition, Level, Skill
from drillyard.rules.world import World

if TYPE_CHECKING:
    from drillyard.rules.system import System


class Learner:
    """A rule reads it, changes `skill` and says what happened. The caller keeps or drops the result."""

    __slots__ = ("_defined", "drill", "points_spent", "said", "skill", "student", "system", "world")

    def __init__(self, world: World, system: "System", student: Character, skill: Skill) -> None:
        self.world = world
        self.system = system
        self.student = student
        self.skill = skill
        self.drill = student.drill
        self.points_spent: Decimal = ZERO
        self.said: tuple[str, ...] = ()
        self._defined: Definition | None = None

    @property
    def definition(self) -> Definition:
        if not (definition := self.skill.definition or self._defined):
            definition = self._defined = self.system.require_definition(self.world, self.skill.name)
        return definition

    @property
    def level(self) -> Level | None:
        return self.system.level(self)

    def change_skill(self, **changes: Any) -> None:
        self.skill = replace(self.skill, **changes)

    def say(self, sentence: str) -> None:
        self.said += (sentence,)

    def as_for(self, character: Character, skill_name: str | None = None) -> "Learner":
        """Someone else, such as the teacher, in this skill or another."""
        return Learner(self.world, self.system, character, character.skill(skill_name or self.skill.name))
