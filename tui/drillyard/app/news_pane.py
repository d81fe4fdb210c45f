"""The pane that says what just happened, ready to be read out."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from rich.style import Style

from drillyard.app.styled_text import (
    BAD,
    BOLD,
    DIM,
    GOOD,
    NOTICE,
    PLAIN,
    Line,
    block,
    clipped,
    paragraph,
    rule,
)
from drillyard.base.text import count, listing
from drillyard.campaign.model.roles import ROLE_TITLES
from drillyard.commands.reply import Reply
from drillyard.session.changes import MOST_EVENTS, SeenChange
from drillyard.session.visits import Visit, what_was_missed
from drillyard.views.campaign_view import CampaignView
from drillyard.views.digest import Digest
from drillyard.views.log import EventRow

ITEMS_KEPT = 12
REFUSED = "Refused"

Said = tuple[str, Style]


def style_of(event: EventRow) -> Style:
    if event.levels or event.result == "critical success":
        return GOOD
    return BAD if event.kind == "stall" or event.result == "critical failure" else PLAIN


def telling(events: Iterable[EventRow], *, dated: bool) -> list[Said]:
    return [(event.dated_sentence if dated else event.sentence, style_of(event)) for event in events]


def summary(digest: Digest) -> list[Said]:
    return [(f"{name}: {text}", BOLD) for name, text in digest.summaries.items()]


@dataclass
class Item:
    title: str
    said: list[Said] = field(default_factory=list)
    change: SeenChange | None = None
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


def greeting(view: CampaignView, last_visit: Visit | None) -> Item:
    """What a guest is told on arriving."""
    if last_visit is None:
        own = listing(each.name for each in view.roster.rows() if each.is_own)
        plays = own and not view.actor.is_gm
        role = f"You play {own}." if plays else f"You are here as a {ROLE_TITLES[view.actor.role]}."
        return Item("Welcome", [(f"{role} Press ? for the keys.", PLAIN)])
    absence = what_was_missed(view, last_visit)
    said: list[Said] = []
    if (day := absence.retold_from) is not None:
        said.append((f"Steps were undone. This is the log from day {day}, as it now stands.", NOTICE))
    for move in absence.levels:
        said.append((f"{move.topic}: {'new' if move.before is None else move.before} → {move.after}.", BOLD))
    said += telling(reversed(absence.events), dated=True)
    days = f", {count(absence.days, 'day')} ago" if absence.days else ""
    return Item(f"Since you were last here{days}", said or [("Nothing to report.", PLAIN)])


class News:
    def __init__(self) -> None:
        self.items: deque[Item] = deque(maxlen=ITEMS_KEPT)
        self.fresh = False  # The newest item may take more room, until the user turns to something else.

    def add(self, item: Item) -> None:
        if self.items and self.items[-1].quiet:
            self.items.pop()
        self.items.append(item)
        self.fresh = True

    def turn_away(self) -> None:
        """The user has gone on to something else."""
        if self.items and self.items[-1].title == REFUSED:
            self.items.pop()
        self.fresh = False

    def refuse(self, message: str) -> None:
        self.add(Item(REFUSED, [(message, BAD)], quiet=True))

    def tell_of(self, view: CampaignView, change: SeenChange) -> None:
        item = Item(f"Day {view.day}", change=change)
        events = change.events
        if change.was_replaced:
            self.items.clear()
            item.said = [(f"The save was replaced by another version. It is {view.when(view.day)}.", NOTICE)]
        elif change.is_undo:
            self.items.clear()
            what = f": {change.undone_step.description}" if change.undone_step else ""
            item.said = [(f"Undone{what}. It is {view.when(view.day)}.", NOTICE)]
        elif change.digest:
            item.title = change.digest.title
            item.said = summary(change.digest) + telling(reversed(events), dated=True)
        elif change.day_changed and not events:
            item.said = [("Nothing to report.", PLAIN)]
            item.quiet = True
        else:
            item.said = telling(events, dated=any(event.day != view.day for event in events))
        item.said[:0] = [(answer, NOTICE) for answer in change.answers]
        item.lasting = [event.dated_sentence for event in reversed(events[-ITEMS_KEPT:])]
        if item.said:
            self.add(item)

    def _item_of(self, reply: Reply) -> Item | None:
        """The newest item, if it tells of the command that gave this reply."""
        item = self.items[-1] if self.items else None
        return item if item and item.change and item.change.came_with(reply) else None

    def answer(self, view: CampaignView, reply: Reply) -> None:
        """Add what a command said to its own issuer."""
        said = [(line, NOTICE) for line in reply.lines]
        if item := self._item_of(reply):
            if reply.since:
                item.said = said + item.said
            elif said and len(self.items) == 1 and not reply.events:  # Undo's own words replace "Undone".
                item.said = said
            else:
                item.said += said
        elif said:
            self.add(Item(f"Day {view.day}", said))

    def sum_up(self, view: CampaignView, digest: Digest, reply: Reply) -> None:
        """End a run that was made in several parts with a digest of the whole."""
        last = telling(reversed(view.log.latest(reply.events, MOST_EVENTS)), dated=True)
        if self._item_of(reply):
            self.items.pop()
        self.add(Item(digest.title, summary(digest) + last))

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
