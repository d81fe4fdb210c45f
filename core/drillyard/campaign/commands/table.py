"""Things said and rolled at the table: answers to waiting rolls, free rolls and notes."""

from msgspec.structs import replace

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import ROLLS, SECRET, TRAINED_SKILL, WHO, WHY
from drillyard.campaign.day import logging_stalls
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.rolling import answer, students_of
from drillyard.campaign.thrower import WouldRoll
from drillyard.rules.dice import read_dice
from drillyard.rules.errors import Refusal
from drillyard.rules.model import Character, training_id
from drillyard.rules.params import Given, name_param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import NAME, TEXT, Words
from drillyard.rules.wording import fold, listing

TOTAL = name_param(
    "TOTAL",
    Words(120, choices=("later",)),
    "The total, or each face (3 5 1, or ++0-). Empty: the app rolls. later: days go on without it.",
    required=False,
)
DICE = name_param("DICE", NAME, "Such as 3d6+1, 1d-2, 4dF or d100.")
NOTE = name_param("TEXT", TEXT, "What to write in the log.")


def roll_waiting_for(campaign: Campaign, character: Character, skill: str) -> DueRoll | None:
    """The waiting roll that he makes, or that decides his training."""
    key = training_id(character.id, fold(skill))
    for roll in campaign.state.waiting:
        if key in roll.trainings or (roll.roller == character.id and fold(roll.skill) == fold(skill)):
            return roll
    return None


@command(
    "rolled",
    "Answer a roll that waits for a player.",
    names=(WHO, TRAINED_SKILL, TOTAL),
    rest=" ",
    keys=(ROLLS,),
    hotkeys=(Hotkey("r", "", "Roll"),),
    access="player",
)
def rolled(draft: Draft, given: Given) -> None:
    character, actor = draft.character(given[WHO]), draft.actor
    roll, total = roll_waiting_for(draft, character, given[TRAINED_SKILL]), given.get(TOTAL) or ""
    if not roll:
        waiting = listing(f"{draft.name_of(roll.roller)} ({roll.skill})" for roll in draft.waiting_rolls())
        others = f" Rolls wait for {waiting}." if waiting else ""
        raise Refusal(f"No roll waits for {character.name} in {given[TRAINED_SKILL]}.{others}")
    if not actor.is_gm:
        roller = draft.state.characters.get(roll.roller)
        if not roller or not actor.owns(roller):
            raise Refusal(f"That roll is {draft.name_of(roll.roller)}'s to make.")
        if fold(total) == "later":
            raise Refusal("Only the GM can go on without a roll.")
        if total and roller.dice != "table":
            raise Refusal(f"The app throws {roller.name}'s dice. Leave the total out.")
    if fold(total) == "later":
        draft.state.waiting = tuple(replace(r, left=True) if r is roll else r for r in draft.state.waiting)
        draft.log("ruling", "The roll is left waiting, and days go on without it.", roll.roller, roll.skill)
    else:
        with logging_stalls(draft, students_of([roll])):
            answer(draft, roll, total or (None if ROLLS in given else ""))


@command(
    "roll",
    "Roll any dice, for the log.",
    names=(DICE,),
    rest=" ",
    keys=(WHY, SECRET, ROLLS),
    hotkeys=(Hotkey("R", "", "Free roll"),),
    access="aside",
)
def roll(draft: Draft, given: Given) -> None:
    dice, why = read_dice(given[DICE]), given.get(WHY)
    if draft.thrower.seed is None:
        raise WouldRoll
    throw = dice.called(given[ROLLS]) if ROLLS in given else dice.free()
    draft.thrower.called = None
    result = f"{dice} rolled {dice.describe(throw)}."
    text = f"{why}: {result}" if why else result
    draft.log("roll", text, dice=str(dice), faces=throw.faces, total=throw.total)
    if draft.secret:
        draft.hold_secret()


@command(
    "note",
    "Write a note in the log.",
    names=(NOTE,),
    rest=" ",
    keys=(SECRET,),
    hotkeys=(Hotkey("N", "", "Note"),),
)
def note(draft: Draft, given: Given) -> None:
    draft.log("note", given[NOTE])
