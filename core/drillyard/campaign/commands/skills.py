"""Defining skills, and entering them on sheets."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.characters import FIELDS, RENAME, TRAITS
from drillyard.campaign.commands.common import OWN_SKILL, SKILL, SYSTEM, WHO, learner_named
from drillyard.campaign.commands.secrets import secret_rolls_of
from drillyard.campaign.draft import Draft
from drillyard.campaign.keeping import end_training
from drillyard.campaign.language import Hotkey, command
from drillyard.rules.errors import Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character
from drillyard.rules.params import Given, Param
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.system import System
from drillyard.rules.wording import bracketed, fold


def _keys_of_all_systems(which: str) -> tuple[Param[Any], ...]:
    params = [param for system in SYSTEMS.values() for param in getattr(system, which)]
    return tuple({param.name: next(p for p in params if p.name == param.name) for param in params}.values())


DEFINITION_KEYS = _keys_of_all_systems("definition_keys")


def _define(draft: Draft, system: System, name: str, given: Given, owner: str | None = None) -> None:
    """`owner` is the character for whose sheet the skill is made up in passing."""
    definition = replace(system.define(draft.world, name, given), hidden_by=owner or "")
    if (key := fold(definition.attribute)) in (param.key for param in (*FIELDS, *TRAITS, RENAME, SYSTEM)):
        raise Refusal(f"{key}= already means something for a character. Give the attribute another name.")
    draft.put_definitions(definition)
    draft.log(
        "rule", f"Defined for {system.title}: {system.describe(definition)}.", skill=name, reveals=owner
    )
    for caution in system.cautions(draft.world, definition):
        draft.tell(caution)


def keys_to_define(campaign: Campaign, character: Character, skill: str) -> tuple[Param[Any], ...]:
    """The keys of `define`, if a command that names this skill must first make it up."""
    system = SYSTEMS[character.system]
    known = fold(skill) in character.skills or system.definition(campaign.known_world, skill)
    return () if known else system.definition_keys


def define_in_passing(draft: Draft, character: Character, given: Given) -> None:
    """Let `skill` and `train` define a new skill, so that a form never sends the GM elsewhere first."""
    if not any(param in given for param in DEFINITION_KEYS):
        return
    if not (keys := keys_to_define(draft, character, given[SKILL])):
        raise Refusal(f"{given[SKILL]} needs no definition here. To change one, use define.")
    Given({p.key: "" for p in DEFINITION_KEYS if p in given}).allow_only(keys, "This skill")
    _define(draft, SYSTEMS[character.system], given[SKILL], given, character.id)


def _define_keys(campaign: Campaign, given: Given) -> Iterator[Param[Any]]:
    system = SYSTEMS[given.get(SYSTEM) or campaign.state.system]
    yield SYSTEM.at(campaign.state.system)
    yield from system.definition_keys


@command(
    "define",
    "Define a skill for this campaign, over any built-in one. Levels follow.",
    names=(SKILL,),
    keys=(SYSTEM, *DEFINITION_KEYS),
    tailor=_define_keys,
    hotkeys=(Hotkey("f", "roster", "Define skill"), Hotkey("f", "sheet", "Define skill")),
)
def define(draft: Draft, given: Given) -> None:
    system = SYSTEMS[given.get(SYSTEM) or draft.state.system]
    given.allow_only([SYSTEM, *system.definition_keys], f"A {system.title} skill")
    _define(draft, system, given[SKILL], given)
    key = fold(given[SKILL])
    for character in list(draft.state.characters.values()):
        if character.system == system.name and key in character.skills:
            learner = draft.learner(character, key)
            learner.change_skill(name=given[SKILL], definition=None)
            draft.put_skill(learner)


def skill_fields(learner: Learner) -> Iterator[Param[Any]]:
    """The keys of `skill` that apply, each at its present value."""
    for param in learner.system.skill_keys:
        yield param.at(learner.level if param.name == "level" else getattr(learner.skill, param.name))


def _skill_keys(campaign: Campaign, given: Given) -> list[Param[Any]]:
    character = campaign.character(given[WHO])
    if keys := keys_to_define(campaign, character, given[SKILL]):
        return [*keys, *(dataclasses.replace(p, default="") for p in SYSTEMS[character.system].skill_keys)]
    return list(skill_fields(learner_named(campaign, given)))


def enter_skill(draft: Draft, character: Character, name: str, given: Given) -> Learner:
    learner = draft.learner(character, name)
    given.without(DEFINITION_KEYS).allow_only(learner.system.skill_keys, f"A {learner.system.title} skill")
    learner.system.enter(learner, given)
    draft.put_skill(learner)
    draft.unsettled.add(character.id)
    return learner


@command(
    "skill",
    "Enter or correct a character's skill, at no charge.",
    names=(WHO, SKILL),
    keys=_keys_of_all_systems("skill_keys"),
    tailor=_skill_keys,
    hotkeys=(
        Hotkey("s", "roster", "Add skill"),
        Hotkey("e", "sheet", "Edit"),
        Hotkey("s", "sheet", "Add skill", preset={SKILL.key: ""}),
    ),
)
def skill(draft: Draft, given: Given) -> None:
    character = draft.character(given[WHO])
    define_in_passing(draft, character, given)
    learner = enter_skill(draft, character, given[SKILL], given)
    level = "with no level" if learner.level is None else f"at {learner.level}"
    remarks = ", ".join(learner.system.remarks(learner))
    draft.log("change", f"Entered {level}{bracketed(remarks)}.", character.id, learner.skill.name)


@command(
    "forget",
    "Take a skill off a character's sheet, with all his progress in it.",
    names=(WHO, OWN_SKILL),
    hotkeys=(Hotkey("x", "sheet", "Remove"),),
)
def forget(draft: Draft, given: Given) -> None:
    learner = learner_named(draft, given)
    character, key = learner.student, fold(learner.skill.name)
    if key not in character.skills:
        raise Refusal(f"{learner.skill.name} is not on {character.name}'s sheet.")
    if training := draft.training_in(character, key):
        end_training(draft, training, "Training stopped.")
    draft.change_character(
        character.id,
        skills={other: kept for other, kept in character.skills.items() if other != key},
        drill=None if character.drill and character.drill.skill == key else character.drill,
    )
    draft.let_roll_stand(character.id, key)
    draft.release_secrets(secret_rolls_of(draft, character.id, key))
    draft.log("change", "Taken off the sheet.", character.id, learner.skill.name)
