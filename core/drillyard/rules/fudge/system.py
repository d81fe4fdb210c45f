"""Fudge characters and skills, as the campaign sees them."""

from collections.abc import Iterator
from typing import Any

from drillyard.rules.fudge import ladder
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Definition, Level
from drillyard.rules.params import Given, Param
from drillyard.rules.system import System
from drillyard.rules.values import NAME, YES_NO, Kind, Whole
from drillyard.rules.wording import count, fold
from drillyard.rules.world import World

ATTRIBUTE = Param("attribute", NAME, "The attribute that sets the learning rate; any name.", required=True)
PHYSICAL = Param("physical", YES_NO, "A physical skill cannot be trained while wounded.", "no")
SKILL_LEVEL = Param("level", ladder.LADDER, "A word of the ladder.")
TASK_POINTS = Param("task_points", Whole(0, 10_000), "Task points toward the next level (Fudge).")


class Fudge(System):
    name, title = "fudge", "Fudge"
    open_attributes = True
    definition_keys = (ATTRIBUTE, PHYSICAL)
    skill_keys = (SKILL_LEVEL, TASK_POINTS)

    def attribute_keys(self, world: World, character: Character) -> list[Param[Any]]:
        named = {fold(skill.attribute): (skill.attribute, "Fair") for skill in self.definitions(world)}
        for name, level in character.attributes.items():  # Amazing is Legendary on the standard ladder.
            named[fold(name)] = name, ladder.word(world, self.rank(world, level))
        return [
            Param(name, ladder.ladder(world), "An attribute.", level)
            for name, level in sorted(named.values())
        ]

    def new_attribute(self, world: World, name: str, text: str) -> Param[Any] | None:
        if fold(text) not in map(fold, ladder.LADDER.choices):
            return None
        return Param(NAME.parse(name).title(), ladder.ladder(world), "An attribute.")

    def define(self, world: World, name: str, given: Given) -> Definition:
        return Definition(self.name, name, given[ATTRIBUTE], physical=given[PHYSICAL])

    def describe(self, definition: Definition) -> str:
        return definition.attribute + (", physical" if definition.physical else "")

    def level_kind(self, world: World) -> Kind[Any]:
        return ladder.ladder(world)

    def level(self, learner: Learner) -> str:
        return ladder.word(learner.world, ladder.level_of(learner))

    def next_level(self, learner: Learner) -> str | None:
        return ladder.next_word(learner)

    def rank(self, world: World, level: Level) -> int:
        return ladder.value(world, str(level))

    def take_up(self, learner: Learner) -> None:
        learner.change_skill(grade=self.level(learner))

    def enter(self, learner: Learner, given: Given) -> None:
        if SKILL_LEVEL in given:
            grade = ladder.ladder(learner.world).parse(given[SKILL_LEVEL])
            if grade != self.level(learner):
                learner.change_skill(grade=grade, task_points=0)
        learner.change_skill(**given.values([TASK_POINTS]))

    def remarks(self, learner: Learner) -> Iterator[str]:
        if learner.skill.task_points:
            yield count(learner.skill.task_points, "task point")
