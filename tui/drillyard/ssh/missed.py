"""What a guest is told on arriving: a digest of what he missed."""

from zlib import crc32

import msgspec

from drillyard.app.ink import BOLD, NOTICE, PLAIN
from drillyard.app.news import MOST_EVENTS, Item, telling
from drillyard.campaign import journal
from drillyard.campaign.model.roles import ROLE_TITLES
from drillyard.views.campaign_view import CampaignView
from drillyard.ssh.invitations import Visit
from drillyard.rules.model import Level
from drillyard.base.text import count, listing

MOST_READ = 10_000  # Events; others are waiting while they are read.


def _checksum(view: CampaignView, events: int) -> int:
    """Of the last of that many events, if it is still one that this guest may see."""
    last = range(max(0, events - 1), min(events, view.book.mark.events))
    return crc32(msgspec.json.encode(list(journal.events(view, last))))


def visit_of(view: CampaignView) -> Visit:
    """It ends at the last event that the guest could see, so that undoing a secret goes unnoticed."""
    end = view.book.mark.events
    seen = 0
    for stretch in view.book.events.slices(range(end), backward=True):
        if found := journal.matches(view, stretch, journal.EVERYTHING):
            seen = found[-1][0] + 1
            break
    return Visit(view.day, seen, _checksum(view, seen))


def what_was_missed(view: CampaignView, last: Visit | None) -> Item:
    if last is None:
        mine = listing(each.name for each in view.campaign.roster() if view.actor.owns(each))
        plays = mine and not view.actor.is_gm
        role = f"You play {mine}." if plays else f"You are here as a {ROLE_TITLES[view.actor.role]}."
        return Item("Welcome", [(f"{role} Press ? for the keys.", PLAIN)])
    end = view.book.mark.events
    undone = view.day < last.day or _checksum(view, last.events) != last.last_event
    day = min(view.day, last.day)
    start = min(last.events, journal.first_place_of(view, day if undone else day + 1))
    events = journal.latest(view, range(start, end), MOST_READ)
    moved: dict[str, tuple[Level | None, Level | None]] = {}
    for event in events:
        if event.levels:
            subject = view.subject(event)
            moved[subject] = moved.get(subject, event.levels)[0], event.levels[1]
    said = (
        [(f"Steps were undone. This is the log from day {day}, as it now stands.", NOTICE)] if undone else []
    )
    said += [
        (f"{subject}: {'new' if old is None else old} → {new}.", BOLD)
        for subject, (old, new) in moved.items()
    ]
    said += telling(view, reversed(events[-MOST_EVENTS:]), dated=True)
    days = f", {count(view.day - last.day, 'day')} ago" if view.day > last.day else ""
    return Item(f"Since you were last here{days}", said or [("Nothing to report.", PLAIN)])
