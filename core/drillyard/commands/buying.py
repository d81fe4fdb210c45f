"""Spending earned points."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.text import count, fold, number
from drillyard.base.value_types import NAME, Verbatim
from drillyard.campaign.day.outcomes import keep_and_log
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.declaration import Hotkey, changing_command
from drillyard.commands.parameters import WHO
from drillyard.commands.waiving import WAIVE, is_waived, log_waiver, prerequisites_waived
from drillyard.rules.characters import ZERO, Level
from drillyard.rules.effects import apply
from drillyard.rules.rule_inputs import Learner

# It has the key of SKILL, so that a selected line of a sheet fills it in.
SUBJECT = positional("SKILL", NAME, "A skill, an attribute, a language or an advantage.", "skill")
UP_TO = Parameter("until", Verbatim("a level, or next", "next"), "Buy every level up to this one.", "next")


def _learner_named(lookup: CampaignLookup, arguments: Arguments) -> Learner:
    """An attribute can be bought though no method trains it. A skill of the same name goes first."""
    character = lookup.character(arguments[WHO])
    system = lookup.ruleset.system_of(character)
    settings = lookup.known_settings
    key = fold(arguments[SUBJECT])
    attribute = next((each for each in system.attribute_keys(settings, character) if each.key == key), None)
    if attribute and key not in character.subjects:
        is_a_skill_too = any(fold(each.name) == key for each in system.definitions(settings))
        if not is_a_skill_too:
            return Learner(
                lookup.ruleset.settings, character, system.subject_type(attribute.name, "attribute")
            )
    return lookup.learner_of_skill(character, arguments[SUBJECT])


def _buy_keys(lookup: CampaignLookup, arguments: Arguments) -> Iterator[Parameter[Any]]:
    learner = _learner_named(lookup, arguments)
    system = lookup.ruleset.system_of(learner.student)
    levels = Verbatim("a level, or next", "next", *system.level_type_of(learner).choices)
    yield dataclasses.replace(UP_TO, type=levels)
    if system.can_waive:
        yield WAIVE


def _goal_named(lookup: CampaignLookup, learner: Learner, text: str) -> Level | None:
    """None for just the next level."""
    if fold(text) == "next":
        return None
    ruleset = lookup.ruleset
    levels = ruleset.system_of(learner.student).level_type_of(learner)
    goal: Level = Parameter(UP_TO.name, levels, UP_TO.help).read(text)
    if ruleset.has_reached(learner, goal):
        has = f"{learner.subject.name} at {ruleset.level(learner)}"
        raise Refusal(f"{learner.student.name} already has {has}. Give a higher goal.")
    return goal


@changing_command(
    "buy",
    "Spend earned points on the next level of a skill, an attribute, a language or an advantage.",
    names=(WHO, SUBJECT),
    keys=(UP_TO, WAIVE),
    dynamic_parameters=_buy_keys,
    hotkeys=(Hotkey("b", "sheet", "Buy"), Hotkey("b", "roster", "Buy")),
    access="proposal",
    offered_in=lambda system: system.has_prices,
)
def buy(draft: Draft, arguments: Arguments) -> None:
    arguments.allow_only([UP_TO, WAIVE], "buy")
    learner = _learner_named(draft, arguments)
    buyer = learner.student
    name = learner.subject.name
    system = draft.ruleset.system_of(buyer)
    goal = _goal_named(draft, learner, arguments[UP_TO])
    log_waiver(draft, learner, prerequisites_waived(draft, learner, arguments))
    total = ZERO
    while True:
        purchase = system.purchase(learner, waive=is_waived(draft, arguments))
        total += purchase.price
        keep_and_log(draft, apply(learner, purchase.effects))
        learner = draft.learner(draft.state.characters[buyer.id], name)
        if goal is None or draft.ruleset.has_reached(learner, goal):
            break
    # Checked last, so that the refusal can give the whole price.
    if total > max(ZERO, buyer.points):
        raise Refusal(
            f"{name} {draft.ruleset.level(learner)} costs {count(total, 'point')}; "
            f"{buyer.name} has {number(buyer.points)}."
        )
