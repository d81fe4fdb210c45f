"""What a run of days came to, by character."""

from collections.abc import Iterator

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.state import State
from drillyard.campaign.view import View
from drillyard.rules.model import Character
from drillyard.rules.wording import coins, count, listing


def digest(view: View, since: State) -> Iterator[tuple[str, str]]:
    """Each character to whom something happened since that state, and what."""
    earlier = Campaign(since)
    for character in view.campaign.roster():
        before = since.characters.get(character.id)
        if before and (parts := list(_changes(view, earlier, before, character))):
            yield character.name, "; ".join(parts) + "."


def _changes(view: View, earlier: Campaign, before: Character, now: Character) -> Iterator[str]:
    campaign, trainings, unmoved = view.campaign, earlier.trainings_of(before), []
    for training in trainings:
        old, new = earlier.learner(before, training.skill), campaign.learner(now, training.skill)
        was, level = old.system.level_in_play(old), new.system.level_in_play(new)
        if was != level:
            yield f"{new.skill.name} {'new' if was is None else was} → {level}"
        elif (still := campaign.training_in(now, training.skill)) and view.state_of(still)[0] == "active":
            unmoved.append(new.skill.name)
    if unmoved:
        yield f"still at work on {listing(unmoved)}"
    if spent := now.money_out - before.money_out:
        yield f"spent {coins(spent)}"
    if earned := now.money_in - before.money_in:
        yield f"earned {coins(earned)}"
    if (spent or earned) and now.money is not None:
        yield f"has {coins(now.money)}"
    if points := now.points_out - before.points_out:
        yield f"paid {count(points, 'point')}"
    remaining = campaign.trainings_of(now)
    for training in remaining:
        state, reason = view.state_of(training)
        if state == "stalled" and reason:
            yield f"{now.skills[training.skill].name} is stalled ({reason.partition('. ')[0].rstrip('.')})"
        elif state != "active":
            yield f"{now.skills[training.skill].name} is {state}"
    if trainings and not remaining:
        yield "now idle"
