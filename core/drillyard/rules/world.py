"""What a campaign adds to the published rules: house rules, and its own skills."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeVar

from drillyard.rules.model import Definition
from drillyard.rules.params import Param
from drillyard.rules.values import Kind

T = TypeVar("T")

HOUSE_RULES: dict[str, Param[Any]] = {}


def house_rule(name: str, kind: Kind[T], default: object, help: str) -> Param[T]:
    """Declare a value that the GM can change, beside the rule that uses it."""
    HOUSE_RULES[name] = rule = Param(name, kind, help, str(default))
    return rule


class World:
    def __init__(self, house_rules: Mapping[str, str], definitions: Mapping[str, Definition]) -> None:
        self.house_rules = house_rules
        self.definitions = definitions
        self.found: dict[tuple[str, str], Definition] = {}  # Definitions in force, by system and name.
        self._rules: dict[Param[Any], Any] = {}
        self._read: dict[tuple[Param[Any], str], Any] = {}

    @cached_property
    def without_hidden(self) -> "World":
        """As players may know it: without the skills that only hidden sheets have."""
        shown = {key: each for key, each in self.definitions.items() if not each.hidden_by}
        return self if len(shown) == len(self.definitions) else World(self.house_rules, shown)

    def rule(self, rule: Param[T]) -> T:
        try:
            value: T = self._rules[rule]
        except KeyError:
            value = self._rules[rule] = rule.read(self.house_rules.get(rule.name, rule.default))
        return value

    def read(self, param: Param[T], text: str) -> T:
        """Parse a saved setting once, however many days ask for it."""
        try:
            value: T = self._read[param, text]
        except KeyError:
            value = self._read[param, text] = param.read(text)
        return value
