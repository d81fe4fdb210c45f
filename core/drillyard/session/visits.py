"""Where a guest left a campaign, and what they have missed since."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple
from zlib import crc32

import msgspec

from drillyard.campaign.model.records import DAILY_PURPOSES
from drillyard.rules.characters import Level
from drillyard.session.changes import MOST_EVENTS
from drillyard.views.campaign_view import CampaignView
from drillyard.views.log import EventRow
from drillyard.views.pages import LOST_DAY
from drillyard.views.roster import CharacterRow

MOST_READ = 10_000  # Events. Other users are waiting while they are read.


class Visit(msgspec.Struct, frozen=True):
    """Where the campaign stood when someone last left it."""

    day: int
    events: int  # The length of the log, up to the last event that they could see.
    checksum: int | None = None  # Of that event, to tell whether undo has since rewritten what they read.
    entries: int | None = None  # The length of the ledger.
    purses: dict[str, Decimal] = {}  # Of their own characters, by id.
    # That event's day, and how many they could see on it. A change to the past moves it in the log.
    place: tuple[int, int] | None = None


class LevelMove(NamedTuple):
    """How far one character came in one subject."""

    topic: str
    character_id: str | None
    subject: str
    before: Level | None
    after: Level | None


class PurseMove(NamedTuple):
    """How one of the guest's own purses changed, and on what."""

    character: str
    before: str
    after: str
    causes: list[str]  # The largest first, each with its amount.


class Absence(NamedTuple):
    """What happened while a guest was away."""

    days: int
    retold_from: int | None  # If steps that they had seen were undone, the day from which `events` start.
    levels: list[LevelMove]
    events: list[EventRow]  # The latest, oldest first.
    first_day: int
    purses: list[PurseMove]


def visit_of(view: CampaignView) -> Visit:
    """It ends at the last event that the guest could see, so that undoing a secret goes unnoticed."""
    events = 0
    for page in view.log.pages(range(view.log.length), backward=True):
        if page.rows:
            last_index, _ = page.rows[-1]
            events = last_index + 1
            break
    purses = {each.id: each.money for each in _own_characters(view) if each.money is not None}
    return Visit(
        view.day, events, _checksum(view, events), view.ledger.length, purses, _place_of(view, events)
    )


def _place_of(view: CampaignView, events: int) -> tuple[int, int] | None:
    last = next(view.log.rows(range(max(0, events - 1), events)), None)
    if last is None or last.day == LOST_DAY:
        return None
    return last.day, len(_seen_on(view, last.day))


def _seen_on(view: CampaignView, day: int) -> list[int]:
    """The indexes of a day's events that this guest may see."""
    indexes = range(view.log.first_index_of(day), view.log.first_index_of(day + 1))
    return [index for page in view.log.pages(indexes) for index, _ in page.rows]


def _found_again(view: CampaignView, last: Visit) -> Visit:
    """The visit, with its last event where the log has that now."""
    if last.place is None:
        return last
    day, seen = last.place
    indexes = _seen_on(view, day)[:seen]
    events = indexes[-1] + 1 if indexes else view.log.first_index_of(day)
    return msgspec.structs.replace(last, events=events)


def what_was_missed(view: CampaignView, last: Visit) -> Absence:
    last = _found_again(view, last)
    was_rewritten = last.checksum not in (None, _checksum(view, last.events))
    was_undone = view.day < last.day or was_rewritten
    day = min(view.day, last.day)
    start = min(last.events, view.log.first_index_of(day if was_undone else day + 1))
    events = view.log.latest(range(start, view.log.length), MOST_READ)
    return Absence(
        days=view.day - day,
        retold_from=day if was_undone else None,
        levels=_level_moves(events),
        events=events[-MOST_EVENTS:],
        first_day=day,
        purses=_purse_moves(view, last, tells_causes=not was_undone),
    )


def _own_characters(view: CampaignView) -> list[CharacterRow]:
    return [] if view.actor.is_gm else [each for each in view.roster.rows() if each.is_own]


def _purse_moves(view: CampaignView, last: Visit, *, tells_causes: bool) -> list[PurseMove]:
    amounts = _amounts_since(view, last) if tells_causes else {}
    moves = []
    for character in _own_characters(view):
        before = last.purses.get(character.id)
        by_cause = {what: amount for what, amount in amounts.get(character.id, {}).items() if amount}
        if before is None or character.money is None or (before == character.money and not by_cause):
            continue
        show = character.show_money
        is_whole = before + sum(by_cause.values()) == character.money  # Undo can make a list that is not.
        largest_first = sorted(by_cause.items(), key=lambda each: -abs(each[1])) if is_whole else []
        causes = [f"{what} {'+' if amount > 0 else ''}{show(amount)}" for what, amount in largest_first]
        moves.append(PurseMove(character.name, show(before), show(character.money), causes))
    return moves


def _amounts_since(view: CampaignView, last: Visit) -> dict[str, dict[str, Decimal]]:
    """The money that has moved, by character and purpose. A daily amount may have begun before."""
    amounts: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    ledger = view.ledger
    if last.entries is None or not last.purses:
        return amounts
    completed = ledger.latest(range(min(last.entries, ledger.length), ledger.length), MOST_READ)
    for row in (*completed, *ledger.still_running()):
        days_known = max(0, last.day - row.day + 1) if row.purpose in DAILY_PURPOSES else 0
        if row.currency == "money":
            amounts[row.character_id][row.what] += row.daily_amount * max(0, row.days - days_known)
    return amounts


def _checksum(view: CampaignView, events: int) -> int:
    """Of the last of that many events, if this guest may still see it. A new name does not alter it."""
    last = range(max(0, events - 1), min(events, view.log.length))
    facts = [(row.day, row.character_id, row.subject, row.said, row.roll) for row in view.log.rows(last)]
    return crc32(msgspec.json.encode(facts))


def _level_moves(events: list[EventRow]) -> list[LevelMove]:
    moves: dict[str, LevelMove] = {}
    for event in events:
        if event.levels:
            before, after = event.levels
            earlier = moves.get(event.topic)
            start = earlier.before if earlier else before
            moves[event.topic] = LevelMove(event.topic, event.character_id, event.subject or "", start, after)
    return list(moves.values())
