"""The pane that says what just happened, ready to be read out."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from rich.style import Style

from drillyard.app.ink import BAD, BOLD, DIM, GOOD, NOTICE, PLAIN, Line, block, clipped, paragraph, rule
from drillyard.campaign import journal
from drillyard.campaign.digest import digest_title, summaries
from drillyard.campaign.history.records import Event
from drillyard.commands.reply import Reply
from drillyard.campaign.reports import event_line
from drillyard.campaign.model.state import State
from drillyard.campaign.history.segmented_log import MissingHistory
from drillyard.views.campaign_view import CampaignView
from drillyard.session.open_campaign import Change
from drillyard.commands.undo import describe
from drillyard.base.text import fold

MOST_EVENTS = 200
ITEMS_KEPT = 12
REFUSED = "Refused"

Said = tuple[str, Style]


def style_of(event: Event) -> Style:
    if event.levels or event.outcome == "critical success":
        return GOOD
    return BAD if event.kind == "stall" or event.outcome == "critical failure" else PLAIN


def telling(view: CampaignView, events: Iterable[Event], *, dated: bool) -> list[Said]:
    return [(event_line(view, e) if dated else view.sentence(e), style_of(e)) for e in events]


def summary(view: CampaignView, since: State) -> list[Said]:
    return [(f"{name}: {text}", BOLD) for name, text in summaries(view, since)]


def _what_was_undone(view: CampaignView, change: Change) -> str:
    """For GMs only, since a step's line may hold secrets."""
    with suppress(MissingHistory):
        if view.actor.is_gm:
            return f": {describe(change.before.steps[change.after.mark.steps])}"
    return ""


def _undo_shows(view: CampaignView, change: Change) -> bool:
    """Players are not told of an undo that took back only what they never saw."""
    if view.actor.is_gm or view.day != change.before.state.day:
        return True
    earlier = CampaignView(change.before, view.actor)
    if earlier.campaign.roster() != view.campaign.roster():
        return True
    return bool(journal.latest(earlier, range(change.after.mark.events, change.before.mark.events), 1))


@dataclass
class Item:
    title: str
    said: list[Said] = field(default_factory=list)
    reply: Reply | None = None
    lasting: list[str] = field(default_factory=list)  # What stays true, and is shown beneath later news.
    quiet: bool = False  # Not worth keeping once there is other news.

    def lines(self, width: int, most: int) -> list[Line]:
        """At least `most` of its lines, if it has them."""
        lines: list[Line] = []
        for text, style in self.said:
            if len(lines) > most:
                break
            lines += paragraph(text, width, style, hang=2)
        return lines

    def recalled(self, width: int, most: int) -> list[Line]:
        """As it shows beneath later news."""
        return Item("", [(text, DIM) for text in self.lasting[:most]]).lines(width, most)


class News:
    def __init__(self) -> None:
        self.items: deque[Item] = deque(maxlen=ITEMS_KEPT)
        self.fresh = False  # The newest item may take more room, until the user turns to something else.

    def add(self, item: Item) -> None:
        if self.items and self.items[-1].quiet:
            self.items.pop()
        if self.items:
            self.items[-1].reply = None  # It holds on to an old state.
        self.items.append(item)
        self.fresh = True

    def turn_away(self) -> None:
        """The user has gone on to something else."""
        if self.items and self.items[-1].title == REFUSED:
            self.items.pop()
        self.fresh = False

    def refuse(self, message: str) -> None:
        self.add(Item(REFUSED, [(message, BAD)], quiet=True))

    def witness(self, view: CampaignView, change: Change) -> None:
        """Tell of a change, whoever made it."""
        before, after, reply = change.before.mark, change.after.mark, change.reply
        item, events = Item(f"Day {view.day}", reply=reply), []
        if after.steps < before.steps and _undo_shows(view, change):
            self.items.clear()
            item.said = [
                (f"Undone{_what_was_undone(view, change)}. It is {view.campaign.when(view.day)}.", NOTICE)
            ]
        elif reply and reply.since and view.day - reply.since.day > 1:
            item.title, item.said = digest_title(view, reply.since), summary(view, reply.since)
            events = journal.latest(view, reply.events, MOST_EVENTS)
            item.said += telling(view, reversed(events), dated=True)
        else:
            places = reply.events if reply else range(before.events, after.events)
            events = journal.latest(view, places, MOST_EVENTS) + (reply.asides if reply else [])
            item.said = telling(view, events, dated=any(event.day != view.day for event in events))
            if not events and view.day != change.before.state.day:
                item.said, item.quiet = [("Nothing to report.", PLAIN)], True
        if reply and reply.answered and fold(reply.answered[0]) == fold(view.actor.name):
            item.said.insert(0, (reply.answered[1], NOTICE))
        elif not reply:
            waiting = view.proposals()
            answered = (each for each in CampaignView(change.before, view.actor).proposals() if each not in waiting)
            item.said[:0] = [(f"The GM answered: {each.line}", NOTICE) for each in answered]
        item.lasting = [text for text, _ in telling(view, events[: -ITEMS_KEPT - 1 : -1], dated=True)]
        if item.said:
            self.add(item)

    def answer(self, view: CampaignView, reply: Reply) -> None:
        """Add what a command said to its own issuer."""
        said = [(line, NOTICE) for line in reply.lines]
        if self.items and (item := self.items[-1]).reply is reply:
            if reply.since:
                item.said = said + item.said
            elif said and len(self.items) == 1 and not reply.events:  # Undo's own words replace "Undone".
                item.said = said
            else:
                item.said += said
        elif said:
            self.add(Item(f"Day {view.day}", said))

    def sum_up(self, view: CampaignView, since: State, reply: Reply) -> None:
        """End a run that was made in several parts with a digest of the whole."""
        last = telling(view, reversed(journal.latest(view, reply.events, MOST_EVENTS)), dated=True)
        if self.items and self.items[-1].reply is reply:
            self.items.pop()
        self.add(Item(digest_title(view, since), summary(view, since) + last))

    def draw(self, width: int, least: int, most: int) -> list[Line]:
        if not self.items:
            return block([rule(width)], least)
        newest = self.items[-1]
        lines = newest.lines(width, most)
        room = max(least, min(most, 1 + len(lines)) if self.fresh else 0) - 1
        title = newest.title + ("   v shows all" if len(lines) > room else "")
        for older in reversed(list(self.items)[:-1]):
            if len(lines) < room:
                lines += older.recalled(width, room - len(lines))
        return clipped([rule(width, title), *lines], room + 1, width)
