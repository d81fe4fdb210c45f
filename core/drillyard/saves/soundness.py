"""Checks that a save's values make sense together, beyond having the right types."""

from decimal import Decimal
from typing import Any

from msgspec.structs import astuple

from drillyard.campaign.book import Book
from drillyard.campaign.campaign import Campaign
from drillyard.rules.errors import Refusal
from drillyard.rules.model import training_id
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.wording import fold
from drillyard.rules.world import HOUSE_RULES

LARGEST_EXPONENT = 24


def check_book(book: Book) -> None:
    """Raise ValueError for a head on which the rules could not run."""
    mark, campaign = book.mark, book.campaign
    for name in ("steps", "events", "entries"):
        used, held = getattr(mark, name), getattr(book, name)
        if not 0 <= used <= len(held):
            raise ValueError(f"it counts {used} {name}, but holds {len(held)}")
    try:
        _check_state(campaign)
    except (Refusal, LookupError, TypeError, ArithmeticError) as error:
        what = f"it refers to {error}, which does not exist" if isinstance(error, KeyError) else str(error)
        raise ValueError(what.rstrip(".")) from None


def _check_state(campaign: Campaign) -> None:
    state = campaign.state
    _require(state.system in SYSTEMS and state.day >= 0, "its system or its day is impossible")
    for name in state.house_rules:
        campaign.world.rule(HOUSE_RULES[name])
    for character in state.characters.values():
        _check_amounts(character, character.name)
        for key, skill in character.skills.items():
            _check_amounts(skill, f"{character.name}'s {skill.name}")
            _require(key == fold(skill.name), f"{character.name}'s {skill.name} is filed as {key}")
            learner = campaign.learner(character, key)
            learner.system.level(learner)
    for training in state.trainings.values():
        _check_amounts(training, training.id)
        _require(training.id == training_id(training.student, training.skill), f"{training.id} is misnamed")
    for run in state.runs.values():
        _check_amounts(run, run.what)
    for roll in state.waiting:
        _require(
            bool(roll.trainings) and set(roll.trainings) <= set(state.trainings),
            "a roll waits for no training",
        )
    campaign.date(state.day)
    _require(len(campaign.schedule) == len(state.trainings), "its queue cannot be planned")


def _check_amounts(value: Any, whose: str) -> None:
    for field in astuple(value):
        if (
            type(field) is Decimal
            and field
            and not (field.is_finite() and abs(field.adjusted()) < LARGEST_EXPONENT)
        ):
            raise ValueError(f"{whose} has the amount {field}")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
