"""What a run of days came to, by character."""

from bisect import bisect_right
from collections.abc import Iterator

from drillyard.campaign.book import Book
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.state import State
from drillyard.campaign.view import View
from drillyard.rules.errors import Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Level
from drillyard.rules.wording import coins, count, listing, number


def digest_title(view: View, since: State) -> str:
    return f"{count(view.day - since.day, 'day')}, to {view.campaign.when(view.day)}"


def summaries(view: View, since: State) -> Iterator[tuple[str, str]]:
    """Each character to whom something happened since that state, and what."""
    earlier = Campaign(since, view.actor)
    for character in view.campaign.roster():
        before = since.characters.get(character.id)
        if before:
            parts = list(_changes(view, earlier, before, character))
        else:
            blank = Character(character.id, character.name, character.system)
            parts = ["joined", *_changes(view, earlier, blank, character)]
        if parts:
            yield character.name, "; ".join(parts) + "."


def _level_then(earlier: Campaign, before: Character, now: Learner) -> Level | None:
    if before.id not in earlier.state.characters:
        return None
    try:
        return now.system.level_in_play(earlier.learner(before, now.skill.name))
    except Refusal:  # The skill was not defined yet.
        return None


def state_on(book: Book, day: int) -> State:
    """The state after the last step that ended on or before a day."""
    steps = bisect_right(range(book.mark.steps), day, key=lambda place: book.steps[place].day)
    return book.state if steps == book.mark.steps else book.at_step(steps).state


def _changes(view: View, earlier: Campaign, before: Character, now: Character) -> Iterator[str]:
    campaign, trainings, unmoved = view.campaign, earlier.trainings_of(before), []
    touched = (key for key, skill in sorted(now.skills.items()) if before.skills.get(key) != skill)
    for key in dict.fromkeys([*(each.skill for each in trainings if each.skill in now.skills), *touched]):
        new = campaign.learner(now, key)
        was, level = _level_then(earlier, before, new), new.system.level_in_play(new)
        if was != level:
            start, end = "new" if was is None else was, "no level" if level is None else level
            yield f"{new.skill.name} {start} → {end}"
        elif (still := campaign.training_in(now, key)) and view.state_of(still)[0] == "active":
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
        debt = f", and owes {number(-now.points)}" if now.points < 0 else ""
        yield f"paid {count(points, 'point')}{debt}"
    remaining = campaign.trainings_of(now)
    for training in remaining:
        state, reason = view.state_of(training)
        if state == "stalled" and reason:
            yield f"{now.skills[training.skill].name} is stalled ({reason.rstrip('.')})"
        elif state != "active":
            yield f"{now.skills[training.skill].name} is {state}"
    if trainings and not remaining:
        yield "now idle"
