"""The values that an argument can take in this campaign, for completion and forms."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import PARTY, SKILL, SYSTEM, party
from drillyard.campaign.enrolment import method_named
from drillyard.campaign.language import Command
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, Param
from drillyard.rules.registry import METHODS_OF, SYSTEMS
from drillyard.rules.wording import fold

MOST_FILES = 2_000


def keys_for(campaign: Campaign, command: Command, given: Given) -> list[Param[Any]] | None:
    """The keys that apply, at their present values. None until the names say which those are."""
    try:
        return list(command.tailor(campaign, given) if command.tailor else command.keys)
    except Refusal:
        return None


def offers(campaign: Campaign, param: Param[Any], given: Given) -> list[str]:
    found = list(param.kind.choices)
    with suppress(Refusal, OSError):
        found += _from_campaign(campaign, param, given)
    return list(dict.fromkeys(found))


def _from_campaign(campaign: Campaign, param: Param[Any], given: Given) -> Iterator[str]:
    if param.source in ("character", "party"):
        yield from (character.name for character in campaign.roster())
        if param.source == "party":
            yield "all"
    elif param.source == "file" and campaign.actor.local:
        yield from _files(given.texts.get(param.key, "").rpartition("\n")[2], param.suffixes)
    elif param.source == "skill" and PARTY not in given:
        system = SYSTEMS[given.get(SYSTEM) or campaign.state.system]
        yield from sorted(definition.name for definition in system.definitions(campaign.known_world))
    elif param.source in ("skill", "own skill", "training"):
        student = party(campaign, given)[0]
        trained = [training.skill for training in campaign.trainings_of(student)]
        yield from (
            student.skills[key].name
            for key in (trained if param.source == "training" else sorted(student.skills))
        )
        if param.source == "skill":
            yield from sorted(each.name for each in SYSTEMS[student.system].definitions(campaign.known_world))
    elif param.source == "teacher":
        yield from _teachers(campaign, given)


def _teachers(campaign: Campaign, given: Given) -> Iterator[str]:
    student, skill = party(campaign, given)[0], given[SKILL]
    training = campaign.training_in(student, skill)
    method = METHODS_OF[student.system][training.method] if training else method_named(student, given)
    others = [c for c in campaign.roster() if c.system == student.system and c.id != student.id]
    yield "self"
    yield from (other.name for other in others if fold(skill) in other.skills)
    yield from method.hired_teachers(campaign.world)
    yield from (other.name for other in others)


def _files(typed: str, suffixes: tuple[str, ...]) -> Iterator[str]:
    folder = typed[: max(typed.rfind("/"), typed.rfind("\\")) + 1]
    for path in sorted(islice(Path(folder).expanduser().iterdir(), MOST_FILES)):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield f"{folder}{path.name}/"
        elif not suffixes or path.suffix.lower() in suffixes:
            yield f"{folder}{path.name}"
