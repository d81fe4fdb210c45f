"""An open campaign. Each command is on disk before anyone is told of it."""

import os
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from drillyard.campaign.book import Book
from drillyard.campaign.draft import Watcher
from drillyard.campaign.language import Command, Line, parse, split_line
from drillyard.campaign.reply import Reply
from drillyard.campaign.roles import LOCAL_GM, Actor
from drillyard.campaign.state import State
from drillyard.campaign.view import View
from drillyard.play.desk import Desk
from drillyard.play.repair import fresh_seed
from drillyard.play.scripts import run_script
from drillyard.play.verbs import VERBS
from drillyard.rules.errors import Refusal, suggestion
from drillyard.saves.folder import Folder, Stamp
from drillyard.saves.places import campaigns
from drillyard.saves.storage import SaveError, make_folder, reading
from drillyard.saves.upkeep import conflict_warning, sweep, with_remedy


class Change(NamedTuple):
    """What every open screen is told."""

    before: Book
    after: Book
    reply: Reply | None  # None if another process made it.


class Game:
    def __init__(self, path: Path, verbs: Mapping[str, Command] = VERBS) -> None:
        self.folder = Folder(path)
        self.verbs = verbs
        self.listeners: list[Callable[[Change], None]] = []  # Called on the thread that made the change.
        self.damage: Refusal | None = None  # Why the head on disk cannot be read.
        self._book: Book | None = None
        self._stamp: Stamp = None
        self._doubt: str | None = None  # That the disk has kept the new campaign.
        self._turn = threading.RLock()

    @classmethod
    def open(cls, path: Path, verbs: Mapping[str, Command] = VERBS) -> "Game":
        game = cls(path, verbs)
        with reading(path):
            exists = game.folder.exists
        if not exists:
            near = suggestion(path.name, (folder.path.name for folder in campaigns()), "Create it with new.")
            raise Refusal(f"There is no campaign at {path}.{near}")
        game.catch_up()
        return game

    @classmethod
    def create(
        cls,
        path: Path,
        state: State,
        seed: str | None = None,
        script: str = "",
        verbs: Mapping[str, Command] = VERBS,
    ) -> "Game":
        """A new campaign, which has run `script` by the time that it first exists."""
        game = cls(path, verbs)
        try:
            make_folder(path)
            with game.folder.transaction():
                if game.folder.exists:
                    raise Refusal(f"There is already a campaign at {path}. Choose another name.")
                book = Book.blank(state, os.urandom(8).hex(), seed or fresh_seed(), game.folder.history)
                run_script(desk := Desk(book, game.folder, verbs, LOCAL_GM), script, "script")
                game._doubt = game._commit(desk.book)
                with suppress(OSError):
                    game.folder.back_up("opened")
        except OSError as error:
            raise SaveError(f"{path} cannot be created: {error.strerror}.") from None
        return game

    @property
    def book(self) -> Book:
        """The campaign as it was last read or saved."""
        if self._book is None:
            raise self.damage or SaveError(f"{self.folder.path} has not been read.")
        return self._book

    def view(self, actor: Actor = LOCAL_GM) -> View:
        return View(self.book, actor)

    def warnings(self) -> list[str]:
        conflicts = (conflict_warning(copy.name) for copy in self.folder.conflicted_copies())
        return [*filter(None, [self._doubt]), *conflicts]

    def parse(self, text: str) -> Line:
        return parse(split_line(text), self.verbs)

    @property
    def is_stale(self) -> bool:
        return self.folder.stamp() != self._stamp

    def catch_up(self) -> None:
        """Read the head again if someone else has replaced it."""
        with self._turn:
            stamp, before = self.folder.stamp(), self._book
            if stamp == self._stamp and before and not self.damage:  # A failure to read may pass.
                return
            self._stamp = stamp
            try:
                self._book, self.damage = self.folder.load(), None
            except SaveError as damage:
                self.damage = with_remedy(damage)
            else:
                self._announce(before, None)

    def execute(self, line: Line | str, actor: Actor = LOCAL_GM, watcher: Watcher | None = None) -> Reply:
        line = self.parse(line) if isinstance(line, str) else line
        try:
            with self._turn:
                reply = self._transact(line, actor, watcher)
            for effect in reply.effects:
                effect()
        except SaveError:
            if actor.local:
                raise
            raise SaveError(
                "The save cannot be read or written. The GM at the machine can see why."
            ) from None
        return reply

    def _transact(self, line: Line, actor: Actor, watcher: Watcher | None) -> Reply:
        try:
            with self.folder.transaction() if line.command.writes else nullcontext():
                self.catch_up()
                before = self._book
                desk = Desk(self.damage or self.book, self.folder, self.verbs, actor, watcher)
                reply = desk.perform(line)
                changed = isinstance(desk.loaded, Book) and desk.loaded is not before
                if desk.branched:
                    self.folder.back_up("branched")
                if changed and (doubt := self._commit(desk.book)):
                    reply.say(doubt)
        except OSError as error:
            raise SaveError(
                f"{self.folder.path} cannot be written: {error.strerror}. Nothing was changed."
            ) from None
        if changed or reply.asides:
            self._announce(before, reply)
        return reply

    def _commit(self, book: Book) -> str | None:
        doubt = self.folder.commit(book)
        self._book, self._stamp, self.damage = book, self.folder.stamp(), None
        return doubt

    def _announce(self, before: Book | None, reply: Reply | None) -> None:
        for listener in list(self.listeners):
            listener(Change(before or self.book, self.book, reply))

    def close(self, *, tidy: bool = False) -> None:
        """Back up what was played. `tidy` also sweeps, which reads every backup."""
        if self.folder.commits:
            with self._turn, suppress(OSError, Refusal), self.folder.locked():
                if not self.is_stale:
                    self.folder.back_up("played")
                if tidy:
                    sweep(self.folder)
