"""Which role may issue which command."""

from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import PARTY, ROLLS, SECRET, party, training_named
from drillyard.campaign.commands.skills import DEFINITION_KEYS
from drillyard.campaign.commands.trainings import FIRST, POSITION, adjust, resume
from drillyard.campaign.enrolment import TEACHER
from drillyard.campaign.language import Command, Line
from drillyard.campaign.roles import Actor
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, Param
from drillyard.rules.wording import fold

GM_KEYS: tuple[Param[Any], ...] = (ROLLS, SECRET, *DEFINITION_KEYS)


def may_use(actor: Actor, command: Command) -> bool:
    if actor.is_gm:
        return actor.local or command.access != "local"
    return command.access == "everyone" or (actor.role == "player" and command.access not in ("gm", "local"))


def authorise(actor: Actor, line: Line) -> None:
    command = line.command
    if not may_use(actor, command):
        where = " at the machine itself" if command.access == "local" else ""
        who = "A watcher cannot" if actor.role == "watcher" else f"Only the GM{where} can"
        raise Refusal(f"{who} use {command.verb}.")
    if not actor.is_gm and command.works_on == "draft":
        for param in GM_KEYS:
            if param in line.given:
                raise Refusal(f"Only the GM can give {param.name}=.")


def check_own_characters(campaign: Campaign, line: Line) -> None:
    """A proposal's first name must be the player's own."""
    names = line.given.texts[line.command.names[0].key]
    if fold(names) == "all":
        raise Refusal("Name your characters, such as Ann,Bo: all would mean everyone's.")
    for character in party(campaign, Given({PARTY.key: names})):
        if not campaign.actor.owns(character):
            raise Refusal(f"{character.name} is not your character.")


def rests_on_hidden_teacher(campaign: Campaign, line: Line) -> bool:
    """Trying one goal after another would find such a teacher's level, even if no answer stated it."""
    changes_terms = line.command is adjust and line.given.without([POSITION, FIRST]).texts
    if TEACHER in line.given or not (changes_terms or line.command is resume):
        return False
    return not campaign.sees(training_named(campaign, line.given).teacher)
