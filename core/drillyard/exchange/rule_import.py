"""Importing a rule file."""

from drillyard.base.text import listing
from drillyard.campaign import messages
from drillyard.campaign.day.stalls import logging_stalls
from drillyard.campaign.draft import Draft
from drillyard.campaign.rule_files import put_rule_file
from drillyard.campaign.training_terms import METHOD, SHARED_KEYS
from drillyard.commands.character_values import GENERAL_KEYS, MORE_ATTRIBUTES, RENAME
from drillyard.commands.declaration import quote
from drillyard.commands.parameters import ROLLS, SECRET, SYSTEM, WHY
from drillyard.commands.trainings import COST, FIRST, POSITION
from drillyard.forecast.command_keys import BUDGET, BY
from drillyard.rules.files.model import ANY_SYSTEM, RuleFile
from drillyard.rules.files.vetting import TakenKeys

OF_ANY_VERB = {ROLLS.key, SECRET.key, SYSTEM.key, RENAME.key, "on"}
TAKEN_KEYS = TakenKeys(
    of_characters={*OF_ANY_VERB, WHY.key, *(key.key for key in (*GENERAL_KEYS, MORE_ATTRIBUTES))},
    of_skills=OF_ANY_VERB,
    of_trainings={
        *OF_ANY_VERB,
        *(key.key for key in (METHOD, *SHARED_KEYS, COST, FIRST, POSITION, BY, BUDGET)),
    },
)


def import_rules(draft: Draft, name: str, text: str) -> None:
    with logging_stalls(draft, list(draft.state.characters)):
        file = put_rule_file(draft, name, text, TAKEN_KEYS)
        draft.log("rule", messages.RULES_IMPORTED(file=name, what=summary_of(file)))
    in_play = {draft.state.system, *(each.system for each in draft.state.characters.values())}
    if file.own and in_play.isdisjoint(file.systems):
        draft.tell(f"To give it a character: add NAME system={file.systems[0]}")
        draft.tell(f"To start a campaign in this game instead: new system={quote(name)}")


def summary_of(file: RuleFile) -> str:
    """What a file holds, in a few words."""
    parts = []
    for verb in ("train", "work"):
        if names := [method.name for method in file.methods if method.verb == verb]:
            parts.append(f"{verb} by {listing(names, 'or')}")
    if file.own:
        return "; ".join([f"{file.own.title} (system={file.systems[0]})", *parts])
    whom = "every system" if ANY_SYSTEM in file.systems else listing(file.systems)
    return "; ".join([f"an addition to {whom}", *parts])
