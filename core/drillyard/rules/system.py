"""What a game system tells the campaign about its characters, skills and dice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Definition, Level
from drillyard.rules.params import Given, Param
from drillyard.rules.rolls import DueRoll, Outcome
from drillyard.rules.values import Kind
from drillyard.rules.wording import fold
from drillyard.rules.world import World


class PlayRule(NamedTuple):
    """What a total does, for a roll that belongs to no training."""

    resolve: Callable[[Learner, DueRoll, int], DueRoll | None]
    help: str


class System(ABC):
    name: str
    title: str
    traits: tuple[Param[Any], ...] = ()  # Keys of `add` and `set`, named for fields of a character.
    open_attributes = False  # Whether the GM makes up the attributes.
    definition_keys: tuple[Param[Any], ...] = ()
    skill_keys: tuple[Param[Any], ...]
    play_rules: Mapping[str, PlayRule] = {}

    def attribute_keys(self, world: World, character: Character) -> list[Param[Any]]:
        """The attributes that this character has, each standing at its value."""
        return []

    def new_attribute(self, world: World, name: str, text: str) -> Param[Any] | None:
        """An attribute that the GM may make up, if this is one."""
        return None

    def catalogue(self) -> Mapping[str, Definition]:
        """The built-in skills, by folded name."""
        return {}

    def definition(self, world: World, name: str) -> Definition | None:
        key = fold(name)
        return world.definitions.get(f"{self.name}/{key}") or self.catalogue().get(key)

    def definitions(self, world: World) -> Iterable[Definition]:
        own = {fold(d.name): d for d in world.definitions.values() if d.system == self.name}
        return {**self.catalogue(), **own}.values()

    def require_definition(self, world: World, name: str) -> Definition:
        if definition := self.definition(world, name):
            return definition
        near = suggestion(name, (known.name for known in self.definitions(world)))
        raise Refusal(f"{self.title} has no skill called {name}.{near} To make it up, give its attribute.")

    @abstractmethod
    def define(self, world: World, name: str, given: Given) -> Definition: ...

    def cautions(self, world: World, definition: Definition) -> Iterable[str]:
        """What may be a slip in a new definition, but cannot be refused."""
        return ()

    @abstractmethod
    def describe(self, definition: Definition) -> str:
        """A definition in a few words."""

    @abstractmethod
    def level_kind(self, world: World) -> Kind[Any]: ...

    @abstractmethod
    def level(self, learner: Learner) -> Level | None:
        """His own level: the one that learning and teaching go by."""

    def level_in_play(self, learner: Learner) -> Level | None:
        return self.level(learner)

    @abstractmethod
    def next_level(self, learner: Learner) -> Level | None: ...

    @abstractmethod
    def rank(self, world: World, level: Level) -> int:
        """A number by which levels can be compared."""

    def take_up(self, learner: Learner) -> None:  # noqa: B027
        """Prepare a skill that is about to be put on a sheet."""

    @abstractmethod
    def enter(self, learner: Learner, given: Given) -> None:
        """Set a skill as the GM typed it."""

    def remarks(self, learner: Learner) -> Iterable[str]:
        """What a sheet shows beside the level."""
        return ()

    def throws_dice(self, roll: DueRoll) -> bool:
        """False for an attempt that fails without a throw."""
        return True

    def judge(self, roll: DueRoll, total: int) -> Outcome | None:
        if roll.reading == "add":
            return None
        return "success" if roll.passes(total) else "failure"
