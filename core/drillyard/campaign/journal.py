"""Reading the log: filtering it, and finding a day in it."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.records import Event, EventKind
from drillyard.campaign.tape import Stretch
from drillyard.campaign.view import View
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.values import NAME, TEXT, Choice
from drillyard.rules.wording import fold

WORDS = name_param("WORDS", TEXT, "Words that must all be in the line.", required=False)
CHARACTER = Param("character", NAME, "Only this character's lines.", source="character")
SKILL = Param("skill", NAME, "Only skills whose names contain this.")
KIND = Param("kind", Choice(*get_args(EventKind)), "Only this kind of line.")
FILTER_KEYS: tuple[Param[Any], ...] = (CHARACTER, SKILL, KIND)


class LogFilter(NamedTuple):
    words: tuple[str, ...] = ()
    character: str | None = None
    skill: str = ""
    kind: str | None = None

    @classmethod
    def read(cls, campaign: Campaign, given: Given) -> "LogFilter":
        name = given.get(CHARACTER)
        gone = {fold(old): key for key, old in campaign.state.departed.items() if campaign.actor.is_gm}
        if name and not campaign.look_up(name) and fold(name) in gone:
            character: str | None = gone[fold(name)]
        else:
            character = campaign.character(name).id if name else None
        words = tuple(fold(given.get(WORDS) or "").split())
        return cls(words, character, fold(given.get(SKILL) or ""), given.get(KIND))

    def admits(self, view: View, event: Event) -> bool:
        if self.character and event.character != self.character:
            return False
        if self.kind and event.kind != self.kind and not (self.kind == "level" and event.levels):
            return False
        if self.skill and self.skill not in fold(event.skill or ""):
            return False
        if not self.words:
            return True
        line = f"{event.kind} {view.sentence(event)}".casefold().replace("’", "'")
        return all(word in line for word in self.words)


EVERYTHING = LogFilter()


def matches(view: View, stretch: Stretch[Event], wanted: LogFilter) -> list[tuple[int, Event]]:
    """The events of one stretch that this actor may see and wants, with their places."""
    if stretch.damage:
        text = view.lost_lines(len(stretch.places), stretch.damage)
        return [(stretch.places.start, Event(-1, "note", text))]
    seen = zip(stretch.places, map(view.event, stretch.records), strict=True)
    return [(place, event) for place, event in seen if event and wanted.admits(view, event)]


def events(view: View, places: range | None = None, wanted: LogFilter = EVERYTHING) -> Iterator[Event]:
    """Oldest first. A part of the log that is lost is one note, of day -1."""
    for stretch in view.book.events.stretches(range(view.book.mark.events) if places is None else places):
        for _, event in matches(view, stretch, wanted):
            yield event


def latest(view: View, places: range, most: int, wanted: LogFilter = EVERYTHING) -> list[Event]:
    """The last events among `places`, oldest first."""
    found: list[Event] = []
    for stretch in view.book.events.stretches(places, backward=True):
        found[:0] = [event for _, event in matches(view, stretch, wanted)]
        if len(found) >= most:
            break
    return found[-most:]


def first_place_of(view: View, day: int) -> int:
    """The place of the first event on or after a day, found by halving."""
    low, high = 0, view.book.mark.events
    while low < high:
        middle = (low + high) // 2
        stretch = view.book.events.stretch_at(middle)
        if stretch.damage:
            earlier = stretch.places.start > low and view.book.events.stretch_at(stretch.places.start - 1)
            if earlier and earlier.records and earlier.records[-1].day >= day:
                high = stretch.places.start
            else:
                low = min(high, stretch.places.stop)
        elif stretch.records[middle - stretch.places.start].day < day:
            low = middle + 1
        else:
            high = middle
    return low
