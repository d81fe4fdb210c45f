"""What a stretch of days came to, by character."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.text import count, listing, number
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.state import State
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.rules.characters import Character, Level


class Digest(NamedTuple):
    """Each character to whom something happened, and what."""

    title: str
    first_day: int
    summaries: dict[str, str]  # By name.


class Checkpoint:
    """A moment to sum up from later. Whoever holds it can read only its day."""

    def __init__(self, state: State) -> None:
        self.day = state.day
        self._state = state

    def digest_until(self, now: CampaignLookup) -> Digest:
        then = CampaignLookup(self._state, now.ruleset, now.actor)
        summaries = {}
        for character in now.roster():
            if parts := list(_what_happened(then, now, character)):
                summaries[character.name] = "; ".join(parts) + "."
        today = now.state.day
        return Digest(f"{count(today - self.day, 'day')}, to {now.when(today)}", self.day, summaries)


def checkpoint_on(saved: SavedCampaign, day: int) -> Checkpoint:
    """After the last step that ended on or before a day."""
    in_force = saved.in_force.steps
    steps = bisect_right(range(in_force), day, key=lambda index: saved.steps[index].day)
    return Checkpoint(saved.state if steps == in_force else saved.at_step(steps).state)


def _what_happened(then: CampaignLookup, now: CampaignLookup, character: Character) -> Iterator[str]:
    before = then.state.characters.get(character.id)
    if before is None:
        yield "joined"
        before = now.ruleset.system_of(character).new_character(character.id, character.name)
    yield from _learning(then, now, before, character)
    yield from _spending(now, before, character)
    yield from _standstills(now, character)
    if then.trainings_of(before) and not now.trainings_of(character):
        yield "now idle"


def _learning(
    then: CampaignLookup, now: CampaignLookup, before: Character, character: Character
) -> Iterator[str]:
    trained = [each.subject for each in then.trainings_of(before) if each.subject in character.subjects]
    changed = [
        key for key, subject in sorted(character.subjects.items()) if before.subjects.get(key) != subject
    ]
    still_at_work = []
    for key in dict.fromkeys([*trained, *changed]):
        learner = now.learner(character, key)
        name = learner.subject.name
        level_then = _level_then(then, before, name)
        level = now.ruleset.level_in_play(learner)
        training = now.training_in(character, key)
        if level_then != level:
            start = "new" if level_then is None else level_then
            end = "no level" if level is None else level
            yield f"{name} {start} → {end}"
        elif training and now.schedule[training.id].state == "active":
            still_at_work.append(name)
    if still_at_work:
        yield f"still at work on {listing(still_at_work)}"


def _level_then(then: CampaignLookup, before: Character, subject_name: str) -> Level | None:
    if before.id not in then.state.characters:
        return None
    try:
        return then.ruleset.level_in_play(then.learner(before, subject_name))
    except Refusal:  # The skill was not defined yet.
        return None


def _spending(now: CampaignLookup, before: Character, character: Character) -> Iterator[str]:
    show_money = now.ruleset.system_of(character).show_money
    spent = character.money_out - before.money_out
    earned = character.money_in - before.money_in
    if spent:
        yield f"spent {show_money(spent)}"
    if earned:
        yield f"earned {show_money(earned)}"
    if (spent or earned) and character.money is not None:
        yield f"has {show_money(character.money)}"
    if points := character.points_out - before.points_out:
        debt = f", and owes {number(-character.points)}" if character.points < 0 else ""
        yield f"paid {count(points, 'point')}{debt}"


def _standstills(now: CampaignLookup, character: Character) -> Iterator[str]:
    for training in now.trainings_of(character):
        slot = now.schedule[training.id]
        name = slot.lesson.subject.name
        if slot.state == "stalled":
            yield f"{name} is stalled ({(now.why_not_running(slot) or '').rstrip('.')})"
        elif slot.state != "active":
            yield f"{name} is {slot.state}"
