"""One transaction: the commands that it performs, for one actor, on a book that is not yet saved."""

from collections.abc import Mapping
from dataclasses import replace

from drillyard.campaign.book import Book, Proposal
from drillyard.campaign.commands.common import ROLLS, SECRET
from drillyard.campaign.draft import Draft, Watcher
from drillyard.campaign.hidden_skills import show_players_skills
from drillyard.campaign.keeping import settle
from drillyard.campaign.language import Command, Line, check_keys
from drillyard.campaign.reply import Reply
from drillyard.campaign.roles import Actor
from drillyard.campaign.thrower import Thrower, WouldRoll
from drillyard.campaign.view import View
from drillyard.play.permissions import authorise, check_own_characters, rests_on_hidden_teacher
from drillyard.rules.errors import Refusal
from drillyard.saves.folder import Folder

MOST_PROPOSALS = 20  # From one player, at one time.


class Desk:
    def __init__(
        self,
        book: Book | Refusal,
        folder: Folder,
        verbs: Mapping[str, Command],
        actor: Actor,
        watcher: Watcher | None = None,
    ) -> None:
        """`book` is a refusal if the save cannot be read, which leaves only the commands that repair it."""
        self.loaded = book
        self.folder = folder
        self.verbs = verbs
        self.actor = actor
        self.watcher = watcher
        self.branch_points: list[int] = []  # Each step after which undone steps were dropped.

    @property
    def book(self) -> Book:
        if isinstance(self.loaded, Refusal):
            raise self.loaded
        return self.loaded

    @book.setter
    def book(self, book: Book) -> None:
        self.loaded = book

    def perform(self, line: Line) -> Reply:
        command, reply = line.command, Reply()
        authorise(self.actor, line)
        check_keys(line)
        if command.works_on != "draft":
            reply = command.run(
                View(self.book, self.actor) if command.works_on == "view" else self, line.given
            )
        elif self.actor.is_gm or command.access == "player":
            reply = self.step(line)
        elif command.access == "aside":
            reply.asides = drafted(self.book, self.actor, line, self.book.seed).events
        else:
            reply = self._propose(line)
        return reply

    def step(self, line: Line, by: str | None = None) -> Reply:
        draft = drafted(self.book, self.actor, line, self.book.seed, self.watcher, by)
        if self.book.undone:
            self.branch_points.append(self.book.mark.steps)
        self.book = draft.finish(str(line))
        return draft.reply

    def _propose(self, line: Line) -> Reply:
        book, name = self.book, self.actor.name
        try_out(book, self.actor, line)
        own = View(book, self.actor).proposals()
        if len(own) >= MOST_PROPOSALS:
            raise Refusal(
                f"You have {MOST_PROPOSALS} proposals waiting. Let the GM answer, or decline some yourself."
            )
        own_number = 1 + max((each.number for each in own), default=0)
        proposal = Proposal(book.proposed + 1, name, str(line), own_number)
        self.book = replace(book, proposals=(*book.proposals, proposal), proposed=proposal.number)
        return Reply([f"Proposed to the GM: {line}"])


def drafted(
    book: Book,
    actor: Actor,
    line: Line,
    seed: str | None,
    watcher: Watcher | None = None,
    by: str | None = None,
) -> Draft:
    draft = Draft(book, actor, Thrower(seed, line.given.get(ROLLS)), watcher)
    draft.secret = line.given[SECRET]
    draft.by = draft.by if by is None else by
    line.command.run(draft, line.given)
    draft.thrower.check()
    show_players_skills(draft)
    settle(draft)
    return draft


def try_out(book: Book, actor: Actor, line: Line) -> Draft | WouldRoll | None:
    """Run a command on a draft that is then dropped, as far as its first dice. Raises its refusal.

    None if a player may not learn how it would go.
    """
    authorise(actor, line)
    check_keys(line)
    campaign = book.campaign.seen_by(actor)
    if not actor.is_gm and line.command.access == "proposal":
        check_own_characters(campaign, line)
        if rests_on_hidden_teacher(campaign, line):
            line.given.values(line.command.keys)  # A mistyped value is still worth a refusal.
            return None
    try:
        return drafted(book, actor, line, None)
    except WouldRoll as dice:
        return dice if not dice.roll or campaign.sees(dice.roll.reveals) else None
    except Refusal as refusal:
        # Even whether it is refused would tell him something about a character whom he may not see.
        if campaign.sees(refusal.reveals):
            raise
        return None
