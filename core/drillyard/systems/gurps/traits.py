"""Languages, advantages and Talents: a character's level in one, and what they add to skills."""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from drillyard.base.frozen import replace
from drillyard.rules.characters import Level
from drillyard.rules.effects import ChangeSubject, ChangeSystemState, Effects
from drillyard.rules.rule_inputs import Learner
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.state import (
    FOURTH,
    LANGUAGE_LEVELS,
    MOST_EIDETIC,
    GurpsCharacter,
    GurpsDefinition,
    GurpsLearner,
    GurpsSkill,
    GurpsState,
    TraitBonus,
)

WRITTEN = " (written)"
MAGERY = "magery"
EIDETIC_MEMORY = "eidetic memory"
LANGUAGE_TALENT = "language talent"
NATIVE = len(LANGUAGE_LEVELS) - 1


class Boost(NamedTuple):
    """What a character's traits add to one skill."""

    levels: int = 0
    talent: int = 0  # Those of the levels that also speed its study.


NO_BOOST = Boost()


class _TraitFinder:
    """Remembers where the traits are on the sheet last read, since each of its skills asks in turn."""

    def __init__(self) -> None:
        self._last: tuple[Mapping[str, GurpsSkill], int, list[str]] = ({}, 0, [])

    def traits_among(self, subjects: Mapping[str, GurpsSkill]) -> list[GurpsSkill]:
        sheet, size, keys = self._last
        if sheet is not subjects or size != len(subjects):  # An import fills its sheet in place.
            keys = [key for key, subject in subjects.items() if subject.kind == "trait"]
            self._last = subjects, len(subjects), keys
        return [subjects[key] for key in keys]


_TRAIT_FINDER = _TraitFinder()


def language_pair(name: str) -> tuple[GurpsDefinition, GurpsDefinition]:
    """A language's speech and its writing."""
    speech = GurpsDefinition(FOURTH, name, kind="language", level_costs=(Decimal(1),), levels=NATIVE)
    return speech, replace(speech, name=name + WRITTEN)


def own_level(character: GurpsCharacter, trait: GurpsSkill) -> int:
    """The levels that the character has gained, without what Language Talent adds."""
    if trait.key == MAGERY:
        return character.system_state.magery
    if trait.key == EIDETIC_MEMORY:
        return character.system_state.eidetic
    return trait.trait_level


def levels_given(learner: GurpsLearner) -> int:
    """What Language Talent adds to a language, once that has a point."""
    talent = learner.student.subjects.get(LANGUAGE_TALENT)
    return int(bool(talent and talent.trait_level) and definition_of(learner).kind == "language")


def rank(learner: GurpsLearner) -> int:
    """The level as a number."""
    level = own_level(learner.student, learner.subject)
    return min(NATIVE, level + 1) if level and levels_given(learner) else level


def highest_rank(learner: GurpsLearner) -> int:
    levels = definition_of(learner).levels
    return min(levels, MOST_EIDETIC) if learner.subject.key == EIDETIC_MEMORY else levels


def level_named(definition: GurpsDefinition, rank: int) -> Level:
    return LANGUAGE_LEVELS[min(rank, NATIVE)] if definition.kind == "language" else rank


def price_of_level(definition: GurpsDefinition, level: int) -> Decimal:
    """What it costs to reach a level from the one below."""
    costs = definition.level_costs or (Decimal(0),)
    return costs[min(level, len(costs)) - 1]


def state_with_level(state: GurpsState, key: str, level: int) -> GurpsState:
    """The same state, unless it is where this trait's level is kept."""
    if key == MAGERY:
        return replace(state, magery=level)
    return replace(state, eidetic=level) if key == EIDETIC_MEMORY else state


def at_own_level(learner: GurpsLearner, level: int) -> Effects:
    trait = learner.subject
    yield ChangeSubject(replace(trait, trait_level=level))
    state = state_with_level(learner.student.system_state, trait.key, level)
    if state is not learner.student.system_state:
        yield ChangeSystemState(state)


def bears_on_others(learner: GurpsLearner) -> bool:
    """Whether gaining this trait can change the level of another subject, or how that is learned."""
    is_special = learner.subject.key in (MAGERY, EIDETIC_MEMORY, LANGUAGE_TALENT)
    return is_special or bool(definition_of(learner).bonuses)


def boost(learner: GurpsLearner, skill: GurpsDefinition) -> Boost:
    """What the learner's traits add to a skill or a spell. Magery is counted with the attribute instead."""
    student = learner.student
    total = NO_BOOST
    for trait in _TRAIT_FINDER.traits_among(student.subjects):
        definition = definition_of(Learner(learner.settings, student, trait))
        if definition.bonuses and (level := own_level(student, trait)):
            one = _boost_of(definition, level, skill)
            total = Boost(total.levels + one.levels, total.talent + one.talent)
    return total


@lru_cache(maxsize=16_384)
def _boost_of(trait: GurpsDefinition, level: int, skill: GurpsDefinition) -> Boost:
    levels = 0
    talent = 0
    for bonus in trait.bonuses:
        if _reaches(bonus, skill):
            amount = bonus.amount * level if bonus.per_level else bonus.amount
            levels += amount
            if bonus.speeds_study:
                talent += max(0, amount)
    return Boost(levels, talent)


def _reaches(bonus: TraitBonus, skill: GurpsDefinition) -> bool:
    name, specialization = skill.name_and_specialization
    return (
        bonus.to_spells == (skill.kind == "spell")
        and bonus.name.passes(name)
        and bonus.specialization.passes(specialization)
        and bonus.tag.passes_among(skill.tags)
        and bonus.college.passes_among(skill.colleges)
    )
