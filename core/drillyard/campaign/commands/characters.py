"""Adding, correcting and removing characters."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from drillyard.campaign import ledger
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import PARTY, SYSTEM, WHO, for_each, party
from drillyard.campaign.commands.secrets import secret_rolls_of
from drillyard.campaign.day import logging_stalls
from drillyard.campaign.draft import Draft
from drillyard.campaign.hours import FREE_HOURS
from drillyard.campaign.keeping import end_training
from drillyard.campaign.language import Hotkey, command, split_line
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.model import Character
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.registry import METHODS, SYSTEMS
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import DAYS, MOST_MONEY, NAME, PRICE, TEXT, YES_NO, Amount, Choice, OrNone
from drillyard.rules.wording import count, fold
from drillyard.rules.world import World

MOST_CHARACTERS = 5_000
NEW_NAME = name_param("NAME", NAME, "What the character is called.")
RENAME = Param("name", NAME, "A new name.")
MONEY = Param("money", OrNone(Amount(-MOST_MONEY, MOST_MONEY)), "The purse. With none, he can always pay.")
POINTS = Param("points", Amount(-10_000, 10_000), "Unspent character points.")
STATUS = Param("status", Choice(*FREE_HOURS), "What fills his days, and so how many hours are free.")
LASTS = Param(
    "for",
    OrNone(DAYS, "ever"),
    "Days after which the status ends by itself. With wounded=yes and no status=, the wounds do.",
    "ever",
)
WOUNDED = Param("wounded", YES_NO, "Wounded or sick. That stalls some training, mostly physical.")
WOUNDED_FOR = Param("wounded_for", OrNone(DAYS, "ever"), "Days after which the wounds have healed.", "ever")
DICE = Param(
    "dice",
    Choice("auto", "player", "table"),
    "auto: the app rolls. table: days wait for his real dice. player: they wait for him to press a key.",
)
MORE_ATTRIBUTES = Param("attributes", TEXT, "Any that you like, such as Strength=Great Wits=Good.")
PLAIN_FIELDS: tuple[Param[Any], ...] = (
    DICE,
    Param("player", NAME, "Who plays him. Remote players see only characters that have a player."),
    Param("wage", PRICE, "Earned each day with the status job."),
    Param("upkeep", PRICE, "Spent each day."),
    Param("npc", YES_NO, "Left out of all, and of reports."),
    Param("background", TEXT, "A description of his background."),
)
TRAITS = tuple({param.name: param for system in SYSTEMS.values() for param in system.traits}.values())
FIELDS: tuple[Param[Any], ...] = (DICE, MONEY, POINTS, STATUS, LASTS, WOUNDED, WOUNDED_FOR, *PLAIN_FIELDS[1:])


def reserved_names() -> set[str]:
    teachers = (word for method in METHODS for word in method.hired_teachers(World({}, {})))
    return {"all", "self", *map(fold, teachers)}


def check_name(draft: Draft, name: str, own_id: str = "") -> None:
    if not name or "=" in name:
        raise Refusal("A name cannot be empty, or have an = in it. Choose another.")
    if fold(name) in reserved_names():
        raise Refusal(f'"{name}" already means something in commands. Choose another name.')
    if (other := draft.look_up(name)) and other.id != own_id:
        raise Refusal(f"There is already a character called {other.name}.")


def enrol(draft: Draft, name: str, system: str) -> Character:
    """Put a blank character on the roster. His id is his first name, so his dice depend on nobody else."""
    check_name(draft, name)
    if len(draft.state.characters) >= MOST_CHARACTERS:
        raise Refusal(f"A roster holds at most {MOST_CHARACTERS:,} characters. Remove some first.")
    stem = identity = fold(name).replace("/", "-")
    while (
        identity in draft.state.characters or identity in draft.state.departed or identity in reserved_names()
    ):
        identity = f"{stem}-{draft.next_place()}"
    draft.put_character(character := Character(identity, name, system, draft.next_place()))
    return character


def fields_of(campaign: Campaign, character: Character) -> Iterator[Param[Any]]:
    """The keys that apply to a character, each at its present value."""
    system = SYSTEMS[character.system]
    yield from system.attribute_keys(campaign.world, character)
    for param in (*FIELDS, *system.traits):
        if param is LASTS:
            yield LASTS.at(character.status_ends and character.status_ends - campaign.state.day)
        elif param is WOUNDED_FOR:
            yield WOUNDED_FOR.at(character.wounds_end and character.wounds_end - campaign.state.day)
        else:
            yield param.at(getattr(character, param.name))


def apply_fields(draft: Draft, character: Character, given: Given, what: str) -> str:
    """Set whichever fields and attributes are given, and say what they now are."""
    system = SYSTEMS[character.system]
    attributes = system.attribute_keys(draft.world, character)
    if MORE_ATTRIBUTES in given and system.open_attributes:
        words = split_line(given[MORE_ATTRIBUTES].replace(",", " "))
        if not all(word.key for word in words):
            raise Misunderstood("attributes: write each as a name and a level, such as Strength=Great.")
        texts = dict(given.without([MORE_ATTRIBUTES]).texts)
        for name, text in words:
            if fold(name or "") in texts:
                raise Misunderstood(f"{name}= is given twice.")
            texts[fold(name or "")] = text
        given = Given(texts)
    given = _with_for_placed(given)
    for key, text in given.without([*FIELDS, *TRAITS, RENAME, SYSTEM, *attributes]).texts.items():
        if made_up := system.new_attribute(draft.world, key, text):
            attributes.append(made_up)
    params = [*attributes, *FIELDS, *system.traits]
    given.without([RENAME, SYSTEM]).allow_only(params, f"A {system.title} character")
    values = given.values(params)

    changes = given.values([*PLAIN_FIELDS, *system.traits]) | _status_changes(draft, character, given)
    changes |= _wound_changes(draft, given)
    if levels := given.values(attributes):
        changes["attributes"] = character.attributes | levels
    draft.put_character(replace(character, **changes))
    if MONEY in given:
        ledger.set_purse(draft, character.id, given[MONEY], what)
    if POINTS in given:
        ledger.move(draft, character.id, "points", given[POINTS] - character.points, what)
    if given.get(LASTS) and given.get(WOUNDED) and WOUNDED_FOR not in given:
        draft.tell(f"for= times only {character.name}'s status. To time the wounds too, give wounded_for=.")
    said = (_said(param, values[param.name], given, character) for param in params if param in given)
    return ", ".join(said).rstrip(".")


def _with_for_placed(given: Given) -> Given:
    """Beside wounded= and no status=, for= is the time that the wounds last."""
    if LASTS not in given or WOUNDED not in given or STATUS in given or WOUNDED_FOR in given:
        return given
    return Given({**given.without([LASTS]).texts, WOUNDED_FOR.key: given.texts[LASTS.key]})


def _said(param: Param[Any], value: Any, given: Given, character: Character) -> str:
    if param not in (LASTS, WOUNDED_FOR):
        return f"{param.name} {param.kind.show(value) or 'none'}"
    span = "for ever" if value is None else f"for {count(value, 'day')}"
    if param is LASTS:
        return span if STATUS in given else f"status {character.status} {span}"
    return span if WOUNDED in given else f"wounded {span}"


def _wound_changes(draft: Draft, given: Given) -> dict[str, Any]:
    days = given[WOUNDED_FOR]
    if days is not None:
        if given.get(WOUNDED) is False:
            raise Refusal("wounded=no takes effect at once, so it cannot be timed. Leave out the days.")
        return {"wounded": True, "wounds_end": draft.state.day + days}
    if WOUNDED in given:
        return {"wounded": given[WOUNDED], "wounds_end": None}
    return {"wounds_end": None} if WOUNDED_FOR in given else {}


def _status_changes(draft: Draft, character: Character, given: Given) -> dict[str, Any]:
    if STATUS not in given and LASTS not in given:
        return {}
    status, days = given.get(STATUS) or character.status, given[LASTS]
    if days is None:
        return {"status": status, "status_ends": None, "status_after": "free"}
    after = (
        character.status_after if character.status_ends or status == character.status else character.status
    )
    if STATUS not in given and status == after:
        raise Refusal(
            f"for= times a status or wounds, and {character.name} is simply {status}. "
            "Give status= or wounded=yes with it."
        )
    return {"status": status, "status_ends": draft.state.day + days, "status_after": after}


def _form_fields(campaign: Campaign, character: Character) -> list[Param[Any]]:
    """A form has no other way to name an attribute that nobody has yet."""
    fields = list(fields_of(campaign, character))
    return [MORE_ATTRIBUTES, *fields] if SYSTEMS[character.system].open_attributes else fields


def _add_keys(campaign: Campaign, given: Given) -> Iterator[Param[Any]]:
    yield SYSTEM.at(campaign.state.system)
    yield from _form_fields(campaign, Character("", "", given.get(SYSTEM) or campaign.state.system))


@command(
    "add",
    "Add a character. Attributes are keys too, such as IQ=12 or Strength=Great.",
    names=(NEW_NAME,),
    keys=(SYSTEM, *FIELDS, *TRAITS),
    tailor=_add_keys,
    hotkeys=(Hotkey("a", "roster", "Add"),),
)
def add(draft: Draft, given: Given) -> None:
    if RENAME in given:
        raise Misunderstood("add takes the name first, as in: add Fred IQ=12")
    character = enrol(draft, given[NEW_NAME], given.get(SYSTEM) or draft.state.system)
    fields = apply_fields(draft, character, given, "Opening balance")
    joins = f"Joins the roster ({SYSTEMS[character.system].title})"
    draft.log("change", f"{joins}: {fields}." if fields else f"{joins}.", character.id)


def _set_keys(campaign: Campaign, given: Given) -> list[Param[Any]]:
    first, *others = party(campaign, given)
    if not others:
        return [*_form_fields(campaign, first), RENAME.at(first.name)]
    # A value that the party does not share is shown as blank, so that choosing any sets it for all.
    values = {(p.name, p.default) for p in fields_of(campaign, first)}
    values = values.intersection(*({(p.name, p.default) for p in fields_of(campaign, c)} for c in others))
    shared = dict(values)
    return [dataclasses.replace(param, default=shared.get(param.name, "")) for param in FIELDS]


@command(
    "set",
    "Correct a character's attributes, purse, status or name.",
    names=(PARTY,),
    keys=(*FIELDS, *TRAITS, RENAME),
    tailor=_set_keys,
    hotkeys=(Hotkey("e", "roster", "Edit"), Hotkey("t", "", "Status", focus="status")),
)
def set_(draft: Draft, given: Given) -> None:
    if SYSTEM in given:
        raise Refusal("A character's system cannot change. Add a new character instead.")
    if not given.without([]).texts:
        raise Misunderstood("set needs something to change, as in: set Fred status=job")
    if RENAME in given and party(draft, given)[1:]:
        raise Refusal("Only one character can be renamed at a time.")

    def correct(character: Character) -> None:
        if RENAME in given:
            check_name(draft, given[RENAME], character.id)
        if fields := apply_fields(draft, character, given, "Correction"):
            draft.log("change", f"Changed: {fields}.", character.id)
        if RENAME in given and given[RENAME] != character.name:
            draft.change_character(character.id, name=given[RENAME])
            draft.log("change", f"Was called {character.name}.", character.id)

    with logging_stalls(draft, [member.id for member in party(draft, given)]):
        for_each(draft, given, correct)


@command(
    "remove",
    "Take a character off the roster and stop his trainings. The log keeps his name.",
    names=(WHO,),
    hotkeys=(Hotkey("x", "roster", "Remove"),),
)
def remove(draft: Draft, given: Given) -> None:
    state, character = draft.state, draft.character(given[WHO])
    for training in draft.trainings_of(character):
        end_training(draft, training, "Training stopped.")
    for roll in state.waiting:
        if roll.roller == character.id:
            _drop_roll(draft, roll)
    draft.release_secrets(secret_rolls_of(draft, character.id))
    del state.characters[character.id]
    state.roll_counts = {key: n for key, n in state.roll_counts.items() if key.split("/")[1] != character.id}
    state.departed = {**state.departed, character.id: character.name}
    draft.let_rolls_stand(character.id)
    draft.changed()
    draft.log("change", "Leaves the roster.", character.id)
    if students := sum(training.teacher == character.id for training in state.trainings.values()):
        draft.tell(
            f"{count(students, 'training')} that {character.name} taught will stall without a new teacher."
        )


def _drop_roll(draft: Draft, roll: DueRoll) -> None:
    """Drop a waiting roll that its roller made for other people's trainings."""
    draft.state.waiting = tuple(other for other in draft.state.waiting if other is not roll)
    for key in roll.trainings:
        student = draft.state.trainings[key].student
        text = (
            f"The roll that waited for {draft.name_of(roll.roller)} is dropped. A new teacher will make it."
        )
        draft.log("training", text, student, roll.skill)
