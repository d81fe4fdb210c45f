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

    __slots__ = ("drill", "points_spent", "said", "skill", "student", "system", "world")

    def __init__(self, world: World, system: "System", student: Character, skill: Skill) -> None:
        self.world = world
        self.system = system
        self.student = student
        self.skill = skill
        self.drill = student.drill
        self.points_spent: Decimal = ZERO
        self.said: tuple[str, ...] = ()

    @property
    def definition(self) -> Definition:
        if self.skill.definition:
            return self.skill.definition
        key = self.system.name, self.skill.name
        definition = self.world.found.get(key)
        if definition is None:
            definition = self.world.found[key] = self.system.require_definition(self.world, self.skill.name)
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
