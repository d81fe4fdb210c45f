"""A language on a GCS sheet: one trait, whose modifiers give the levels of its speech and its writing."""

import re
from collections.abc import Iterator
from decimal import Decimal

from drillyard.base.text import fold
from drillyard.exchange.gcs.file_format import Trait
from drillyard.exchange.gcs.trait_costs import adjustment_of, modifiers_of
from drillyard.exchange.sheets.sheet import TraitRow
from drillyard.rules.characters import ZERO
from drillyard.systems.gurps.state import LANGUAGE_LEVELS
from drillyard.systems.gurps.traits import NATIVE, WRITTEN

LANGUAGE = re.compile(r"language(?:: ?(?P<after_colon>.+)| \((?P<in_brackets>.+)\))", re.IGNORECASE)
SPEECH = "Spoken"
WRITING = "Written"


def language_named(trait_name: str) -> str | None:
    found = LANGUAGE.fullmatch(trait_name)
    return (found["after_colon"] or found["in_brackets"]) if found else None


def read_language(trait: Trait, language: str) -> Iterator[TraitRow]:
    """Its speech and then its writing, or nothing if no modifier gives a level."""
    modifiers = modifiers_of(trait)
    if not any(is_modifier_of(each, part) for each in modifiers for part in (SPEECH, WRITING)):
        return
    is_free = any(fold(modifier.name) == "native" for modifier in modifiers)
    for part, name in ((SPEECH, language), (WRITING, language + WRITTEN)):
        levels = [_level_of(each, is_free=is_free) for each in modifiers if is_modifier_of(each, part)]
        level = max(levels, default=0)
        yield TraitRow(name=name, level=level, points=ZERO if is_free else Decimal(level), is_language=True)


def is_modifier_of(modifier: Trait, part: str) -> bool:
    return fold(modifier.name) == fold(part)


def level_named(modifier: Trait) -> int:
    word = fold(modifier.local_notes or modifier.notes)
    return next((level for level, name in enumerate(LANGUAGE_LEVELS) if word.startswith(name)), 0)


def _level_of(modifier: Trait, *, is_free: bool) -> int:
    """The level that was paid for, which with Language Talent is one less than the one that is named."""
    named = level_named(modifier)
    paid = int(adjustment_of(modifier).amount)
    if is_free and named == NATIVE:
        return NATIVE
    return paid if 0 < paid <= NATIVE else named
