"""Languages, advantages and Talents: the built-in ones, a character's level in one, and what they give."""

from decimal import Decimal

from drillyard.systems.gurps.state import FOURTH, LANGUAGE_LEVELS, GurpsDefinition

WRITTEN = " (written)"


def language_pair(name: str) -> tuple[GurpsDefinition, GurpsDefinition]:
    """A language's speech and its writing."""
    return _language(name), _language(name + WRITTEN)


def _language(name: str) -> GurpsDefinition:
    top = len(LANGUAGE_LEVELS) - 1
    return GurpsDefinition(FOURTH, name, kind="language", level_costs=(Decimal(1),), levels=top)
