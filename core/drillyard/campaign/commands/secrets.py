"""Showing the players rolls that were made in secret."""

from msgspec.structs import replace

from drillyard.campaign.day import logging_stalls
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.rolling import NO_THROW, apply_throw
from drillyard.campaign.state import SecretRoll
from drillyard.rules.dice import Throw
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, name_param
from drillyard.rules.values import NAME
from drillyard.rules.wording import fold, listing

WHOSE = name_param("NAME", NAME, "Only this character's. All, if left out.", "character", required=False)
WHICH = name_param("SKILL", NAME, "Only those in this skill.", "skill", required=False)
MOST_NAMED = 6


def secret_rolls_of(draft: Draft, character_id: str, skill: str | None = None) -> list[SecretRoll]:
    own = [each for each in draft.state.unrevealed() if each.event.character == character_id]
    return [each for each in own if skill is None or fold(each.event.skill or "") == fold(skill)]


@command(
    "reveal",
    "Show the players rolls made with secret=yes, and only now apply them to the sheet.",
    names=(WHOSE, WHICH),
    hotkeys=(Hotkey("O", "", "Reveal", preset={WHICH.key: ""}),),
)
def reveal(draft: Draft, given: Given) -> None:
    if WHOSE in given:
        secrets = secret_rolls_of(draft, draft.character(given[WHOSE]).id, given.get(WHICH))
    elif WHICH in given:
        raise Refusal("Name the character too, or leave out the skill to reveal every secret roll.")
    else:
        secrets = draft.state.unrevealed()
    if not secrets:
        raise _nothing_to_reveal(draft)
    draft.release_secrets(secrets)
    with logging_stalls(draft, {each.roll.roller for each in secrets if each.roll}):
        for secret in secrets:
            _show(draft, secret)


def _nothing_to_reveal(draft: Draft) -> Refusal:
    rolls = (each.roll for each in draft.state.unrevealed())
    names = [f"{draft.name_of(roll.roller)} ({roll.skill})" if roll else "a free roll" for roll in rolls]
    if not names:
        return Refusal("No secret roll waits to be revealed.")
    return Refusal(
        f"That names no secret roll. Not yet revealed: {listing([*dict.fromkeys(names)][-MOST_NAMED:])}."
    )


def _show(draft: Draft, secret: SecretRoll) -> None:
    """The result goes onto the sheet as it stands today."""
    event = secret.event
    if secret.roll is None:
        text = (
            event.text
            if event.day == draft.state.day
            else f"{event.text} (Rolled in secret on day {event.day}.)"
        )
        draft.log("roll", text, dice=event.dice, faces=event.faces, total=event.total)
        return
    learner = draft.learner(draft.state.characters[secret.roll.roller], secret.roll.skill)
    throw = NO_THROW if event.kind == "attempt" else Throw(secret.total, event.faces)
    # A further roll that this one led to is a secret roll of its own, and follows it.
    apply_throw(draft, replace(secret.roll, day=event.day), [learner], throw, secret.ruling)
