"""The rules that one campaign plays by: its systems, with its house rules and its own skills."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from drillyard.base.parameters import Parameter, distinct
from drillyard.base.text import fold
from drillyard.base.value_types import Choice
from drillyard.rules.characters import Character, Definition, Level
from drillyard.rules.free_hours import GENERAL_HOUSE_RULES
from drillyard.rules.lessons import Learner, Lesson
from drillyard.rules.method import Method
from drillyard.rules.settings import Settings
from drillyard.rules.system import System


def house_rules_of(systems: Iterable[System]) -> list[Parameter[Any]]:
    """The general house rules and those of these systems, in order of name."""
    rules = list(GENERAL_HOUSE_RULES)
    for system in systems:
        rules += system.house_rules
        for method in system.methods:
            rules += method.house_rules
    return sorted(distinct(rules), key=lambda rule: rule.name)


class Ruleset:
    """All general code reaches a game system through this, and so names none."""

    def __init__(self, systems: Iterable[System], settings: Settings | None = None) -> None:
        self.systems = {system.name: system for system in systems}
        self.settings = settings or Settings({}, {})
        self.methods: dict[str, dict[str, Method]] = {
            name: {method.name: method for method in system.methods} for name, system in self.systems.items()
        }

    def with_settings(
        self, house_rules: Mapping[str, str], definitions: Mapping[str, Definition]
    ) -> "Ruleset":
        """This same ruleset if the settings are the same, so that what was read from them is kept."""
        if house_rules is self.settings.house_rules and definitions is self.settings.definitions:
            return self
        return Ruleset(self.systems.values(), Settings(house_rules, definitions))

    @property
    def system_names(self) -> Choice:
        return Choice(*self.systems)

    @property
    def house_rules(self) -> list[Parameter[Any]]:
        return house_rules_of(self.systems.values())

    def all_methods(self) -> list[Method]:
        """Each method once, though several systems may share it."""
        methods = (method for system in self.systems.values() for method in system.methods)
        return list(dict.fromkeys(methods))

    def words_for_teachers(self) -> set[str]:
        """Every word that `teacher=` may take under any house rules, folded."""
        unchanged = Settings({}, {})
        return {fold(word) for method in self.all_methods() for word in method.hired_teachers(unchanged)}

    def system_of(self, character: Character) -> System:
        return self.systems[character.system]

    def method_of(self, lesson: Lesson) -> Method:
        return self.methods[lesson.student.system][lesson.training.method]

    def show_money(self, character: Character, amount: Decimal) -> str:
        return self.system_of(character).show_money(amount)

    def level(self, learner: Learner) -> Level | None:
        """The character's own level. A piece of work has none."""
        if learner.subject.kind == "work":
            return None
        return self.systems[learner.student.system].level(learner)

    def level_in_play(self, learner: Learner) -> Level | None:
        if learner.subject.kind == "work":
            return None
        return self.systems[learner.student.system].level_in_play(learner)

    def has_reached(self, learner: Learner, goal: Level) -> bool:
        level = self.level(learner)
        if level is None:
            return False
        system = self.system_of(learner.student)
        return system.rank(self.settings, level) >= system.rank(self.settings, goal)
