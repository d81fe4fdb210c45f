"""Entering or correcting a trait or an attribute as the GM types it."""

import dataclasses
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.value_types import LEVEL, Choice, ValueType, Whole
from drillyard.rules.characters import ZERO
from drillyard.rules.effects import ChangeAttribute, ChangeSubject, Effects
from drillyard.systems.gurps import traits
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.skill_entry import POINTS, SKILL_LEVEL, STUDY_HOURS, STUDY_POINTS
from drillyard.systems.gurps.state import FOURTH, LANGUAGE_LEVELS, GurpsLearner
from drillyard.systems.gurps.whole_levels import rank_of

LANGUAGE_LEVEL = Choice(*LANGUAGE_LEVELS)


def level_type(learner: GurpsLearner) -> ValueType[Any]:
    if learner.subject.kind != "trait":
        return LEVEL
    if definition_of(learner).kind == "language":
        return LANGUAGE_LEVEL
    return Whole(0, max(traits.highest_rank(learner), traits.rank(learner)))


def _level_key(learner: GurpsLearner) -> Parameter[Any]:
    return dataclasses.replace(SKILL_LEVEL, type=level_type(learner))


def keys(learner: GurpsLearner) -> Iterator[Parameter[Any]]:
    yield _level_key(learner)
    if learner.subject.kind == "trait":
        yield POINTS
    yield STUDY_HOURS if learner.student.system == FOURTH else STUDY_POINTS


def entry(learner: GurpsLearner, arguments: Arguments) -> Effects:
    """A trait's points follow from its level, or its level from its points. With both, each is as given."""
    subject = replace(
        learner.subject,
        study_hours=arguments.get_or(STUDY_HOURS, learner.subject.study_hours),
        study_points=arguments.get_or(STUDY_POINTS, learner.subject.study_points),
    )
    level = arguments.get(_level_key(learner))
    points = arguments.get(POINTS)
    yield ChangeSubject(subject)
    if subject.kind == "attribute":
        if level is not None:
            yield ChangeAttribute(subject.name, level)
    elif level is not None:
        own_level = _own_level_for(learner, rank_of(level))
        paid = _cost_of(learner, own_level) if points is None else points
        yield from traits.at_own_level(learner.with_subject(replace(subject, points=paid)), own_level)
    elif points is not None:
        own_level = _own_level_bought(learner, points)
        yield from traits.at_own_level(learner.with_subject(replace(subject, points=points)), own_level)


def _own_level_for(learner: GurpsLearner, rank: int) -> int:
    if not rank or not traits.levels_given(learner):
        return rank
    if rank == 1:
        raise Refusal(f"With Language Talent, {learner.subject.name} is accented from its first point.")
    return rank - 1


def _cost_of(learner: GurpsLearner, own_level: int) -> Decimal:
    definition = definition_of(learner)
    return sum((traits.price_of_level(definition, each) for each in range(1, own_level + 1)), ZERO)


def _own_level_bought(learner: GurpsLearner, points: Decimal) -> int:
    level = 0
    while level < traits.highest_rank(learner) and _cost_of(learner, level + 1) <= points:
        level += 1
    return level
