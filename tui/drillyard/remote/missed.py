"""What a guest is told on arriving: a digest of what he missed."""

from drillyard.app.ink import BOLD, PLAIN
from drillyard.app.news import MOST_EVENTS, Item, telling
from drillyard.campaign import journal
from drillyard.campaign.view import View
from drillyard.remote.invitations import Visit
from drillyard.rules.model import Level
from drillyard.rules.wording import count, listing

MOST_READ = 10_000  # Events; others are waiting while they are read.


def what_was_missed(view: View, last: Visit | None) -> Item:
    if last is None:
        mine = listing(each.name for each in view.campaign.roster() if view.actor.owns(each))
        role = (
            f"You play {mine}." if mine and not view.actor.is_gm else f"You are here as a {view.actor.role}."
        )
        return Item("Welcome", [(f"{role} Press ? for the keys.", PLAIN)])
    end = view.book.mark.events
    # If days were undone since, the log no longer reaches as far as he read.
    start = max(min(last.events, journal.first_place_of(view, last.day + 1)), end - MOST_READ)
    events = list(journal.events(view, range(start, end)))
    moved: dict[str, tuple[Level | None, Level | None]] = {}
    for event in events:
        if event.levels:
            subject = view.subject(event)
            moved[subject] = moved.get(subject, event.levels)[0], event.levels[1]
    said = [
        (f"{subject}: {'new' if old is None else old} → {new}.", BOLD)
        for subject, (old, new) in moved.items()
    ]
    said += telling(view, reversed(events[-MOST_EVENTS:]), dated=True)
    days = f", {count(view.day - last.day, 'day')} ago" if view.day > last.day else ""
    return Item(f"Since you were last here{days}", said or [("Nothing has happened.", PLAIN)])
