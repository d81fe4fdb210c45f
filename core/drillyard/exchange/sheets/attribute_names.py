"""The keys by which `set` knows the attributes of an imported sheet."""

import re

from drillyard.base.text import fold
from drillyard.commands.character_values import keys_with_a_meaning
from drillyard.commands.parameters import ROLLS, SECRET
from drillyard.exchange.names import typable
from drillyard.systems.gurps.state import ATTRIBUTES, BASED_ON, FOURTH
from drillyard.systems.registry import BUILT_IN_RULES

LONGEST_ATTRIBUTE = 40
LONGEST_ABBREVIATION = 2
LETTERS_OR_DIGITS = re.compile(r"[^\W_]+")
LONG_NAMES = {"perception": "Per", "fatigue_points": "FP", "hit_points": "HP"}
STANDARD_ATTRIBUTES = {fold(name): name for name in (*ATTRIBUTES[FOURTH], *BASED_ON)} | LONG_NAMES
KEYS_OF_SET = {parameter.key for parameter in (*keys_with_a_meaning(BUILT_IN_RULES), SECRET, ROLLS)}


def is_standard_attribute(text: str) -> bool:
    """Whether it is one of those that every character has, and that `buy` raises."""
    return attribute_name(text) in STANDARD_ATTRIBUTES.values()


def attribute_name(text: str) -> str:
    """Any spelling of one attribute gives the same name."""
    words = LETTERS_OR_DIGITS.findall(fold(typable(text)[:LONGEST_ATTRIBUTE]))
    key = "_".join(words) or "unnamed"
    if key in STANDARD_ATTRIBUTES:
        return STANDARD_ATTRIBUTES[key]
    if key in KEYS_OF_SET or key[0].isdigit():
        key = f"base_{key}"
    return key.upper() if len(key) <= LONGEST_ABBREVIATION else key.capitalize()
