"""An open campaign. Each command is on disk before anyone is told of it."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.stopping import stop_if_asked, stoppable
from drillyard.campaign.draft import ProgressCallback
from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.campaign.model.state import State
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.commands.backups import fresh_seed, restore
from drillyard.commands.declaration import Command, Invocation
from drillyard.commands.parser import parse
from drillyard.commands.permissions import may_write
from drillyard.commands.reply import Reply
from drillyard.commands.scripts import run_script
from drillyard.commands.transaction import Transaction
from drillyard.commands.words import split_line
from drillyard.saves.folder import LOCK_TRY_SECONDS, Folder
from drillyard.saves.locations import no_campaign_at, remember
from drillyard.saves.rescue import rescue_as_backup
from drillyard.saves.storage import FolderGone, SaveError, make_folder, reading
from drillyard.saves.tracker import HeadTracker
from drillyard.saves.verify import conflict_warning, unused_history
from drillyard.session.dropped_steps import back_up_dropped_steps
from drillyard.session.stop_request import Progress
from drillyard.session.verbs import VERBS
from drillyard.systems.registry import BUILT_IN_RULES
from drillyard.views.campaign_view import CampaignView

NOTICES_KEPT = 20
CLOSING_LOCK_SECONDS = 0.5  # Quitting does not wait for someone else's long command.


class Change(NamedTuple):
    """What every open screen is told."""

    before: SavedCampaign
    after: SavedCampaign
    reply: Reply | None  # None if another process made it.
    replaced: bool = False  # No command led from the one to the other: the file was swapped.


class OpenCampaign:
    """One campaign, which any number of threads may read while one at a time changes it."""

    def __init__(self, path: Path, verbs: Mapping[str, Command] = VERBS) -> None:
        self.folder = Folder(path, BUILT_IN_RULES)
        self.verbs = verbs
        self.listeners: list[Callable[[Change], None]] = []  # Called on the thread that made the change.
        self._tracker = HeadTracker(self.folder)
        self._notices: deque[str] = deque(maxlen=NOTICES_KEPT)  # For the GM, where no reply could say it.
        self._writing = threading.RLock()  # Held for the whole of a command that may write.
        self._tracking = threading.RLock()  # Held only while the head is read or replaced.

    @classmethod
    def open(cls, path: Path, verbs: Mapping[str, Command] = VERBS) -> "OpenCampaign":
        campaign = cls(path, verbs)
        with reading(path):
            exists = campaign.folder.exists
        if not exists:
            raise no_campaign_at(path)
        campaign.catch_up()
        return campaign

    @classmethod
    def create(
        cls,
        path: Path,
        state: State,
        seed: str | None = None,
        script: str = "",
        verbs: Mapping[str, Command] = VERBS,
    ) -> "OpenCampaign":
        """A new campaign, which has run `script` by the time that it first exists."""
        campaign = cls(path, verbs)
        folder = campaign.folder
        try:
            make_folder(path, parents=True)
            with folder.transaction():
                if folder.exists:
                    raise Refusal(f"There is already a campaign at {path}. Choose another name.")
                saved = SavedCampaign.blank(
                    state, BUILT_IN_RULES, os.urandom(8).hex(), seed or fresh_seed(), folder.history
                )
                transaction = Transaction(saved, folder, verbs, LOCAL_GM)
                run_script(transaction, script, "script")
                campaign._tracker.commit(transaction.saved)
                if doubt := folder.confirm():
                    campaign._notices.append(doubt)
                with suppress(OSError):
                    folder.back_up("opened")
        except OSError as error:
            raise SaveError(f"{path} cannot be created: {error.strerror}.") from None
        return campaign

    @property
    def saved(self) -> SavedCampaign:
        """The campaign as it was last read or saved."""
        if self._tracker.head is None:
            raise self.damage or SaveError(f"{self.folder.path} has not been read.")
        return self._tracker.head.saved

    @property
    def damage(self) -> Refusal | None:
        """Why the head on disk cannot be read."""
        return self._tracker.damage

    def view(self, actor: Actor = LOCAL_GM) -> CampaignView:
        return CampaignView(self.saved, actor)

    def warnings(self) -> list[str]:
        """What a GM should know about the save, and no player may."""
        conflicts = [conflict_warning(copy.name) for copy in self.folder.conflicted_copies()]
        return [*self._tracker.warnings, *self._notices, *conflicts]

    def parse(self, text: str) -> Invocation:
        return parse(split_line(text), self.verbs)

    @property
    def is_stale(self) -> bool:
        return self._tracker.is_stale

    def catch_up(self) -> None:
        """Read the head again if someone else has replaced it."""
        with self._tracking, stoppable(None):
            before = self._tracker.head
            outcome = self._tracker.refresh()
            if outcome in ("continued", "replaced"):
                self._announce(before.saved if before else None, None, replaced=outcome == "replaced")

    def execute(
        self,
        invocation: Invocation | str,
        actor: Actor = LOCAL_GM,
        on_progress: ProgressCallback | None = None,
    ) -> Reply:
        invocation = self.parse(invocation) if isinstance(invocation, str) else invocation
        progress = Progress(on_progress)
        try:
            with stoppable(progress.should_abandon):
                perform = self._write if may_write(invocation, actor) else self._read
                reply = perform(invocation, actor, progress)
            for effect in reply.effects:
                effect()
        except SaveError:
            if actor.local:
                raise
            raise SaveError(
                "The save cannot be read or written. The GM at the machine can see why."
            ) from None
        return reply

    def _transaction(self, actor: Actor, progress: Progress) -> Transaction:
        """A transaction on the campaign as it is on disk now."""
        with self._tracking:
            self.catch_up()
            return Transaction(self._tracker.book_to_play(), self.folder, self.verbs, actor, progress.report)

    def _read(self, invocation: Invocation, actor: Actor, progress: Progress) -> Reply:
        try:
            reply = self._transaction(actor, progress).perform(invocation)
        except OSError as error:
            raise SaveError(f"{self.folder.path} cannot be read: {error.strerror}.") from None
        if reply.asides:
            with self._tracking:
                self._announce(None, reply)
        return reply

    def _write(self, invocation: Invocation, actor: Actor, progress: Progress) -> Reply:
        try:
            with self._turn_to_write(), self.folder.transaction():
                with self._tracking:
                    transaction = self._transaction(actor, progress)
                    stamp = self._tracker.stamp
                start = transaction.loaded
                reply = transaction.perform(invocation)
                if transaction.loaded is start:
                    return reply
                stop_if_asked()
                with self._tracking, stoppable(None):
                    # The lock keeps out other Drillyards, but not a sync tool.
                    if self.folder.stamp() != stamp:
                        raise SaveError("The save changed while this command ran, so it was not done.")
                    if invocation.command is restore:
                        self._tracker.warnings = []  # The GM has chosen.
                    self._commit(transaction, reply)
                return reply
        except (OSError, SaveError) as error:
            raise self._explain_failure(error) from None

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        while not self._writing.acquire(timeout=LOCK_TRY_SECONDS):
            stop_if_asked()
        try:
            yield
        finally:
            self._writing.release()

    def _commit(self, transaction: Transaction, reply: Reply) -> None:
        before = self._tracker.head.saved if self._tracker.head else None
        dropped = back_up_dropped_steps(transaction, before) if before else None
        self._tracker.commit(transaction.saved)
        if dropped and transaction.actor.is_gm:
            reply.lines = [dropped, *reply.lines]  # First, since a script's long reply may be cut short.
        # As JSON, a reply that has data shows none of its lines.
        if dropped and (not transaction.actor.is_gm or reply.data is not None):
            self._notices.append(dropped)
        if doubt := self.folder.confirm():
            reply.say(doubt)
        self._announce(before, reply)

    def _explain_failure(self, error: OSError | SaveError) -> SaveError:
        """The cause may be that the save has gone, and then what is in memory is written out at once."""
        if self.is_stale:
            self.catch_up()
        if isinstance(self.damage, FolderGone) or (isinstance(error, FolderGone) and self.damage):
            return SaveError(str(self.damage))
        if isinstance(error, SaveError):
            return error
        return SaveError(f"{self.folder.path} cannot be written: {error.strerror}. Nothing was changed.")

    def _announce(self, before: SavedCampaign | None, reply: Reply | None, *, replaced: bool = False) -> None:
        for listener in list(self.listeners):
            listener(Change(before or self.saved, self.saved, reply, replaced))

    def back_up_play(self) -> None:
        """Take a routine backup of what this process has played, if the disk allows."""
        if not self.folder.commits:
            return
        if self.is_stale:
            self.catch_up()  # If the head was swapped at the last moment, this keeps what was played.
        with suppress(OSError):
            try:
                with self.folder.locked(CLOSING_LOCK_SECONDS):
                    if self._tracker.is_settled:
                        self.folder.note_access()
                        self.folder.back_up("played")
                        self.folder.backups.prune()
            except SaveError:
                if self._tracker.head:
                    rescue_as_backup(self.folder, self._tracker.head)

    def close(self, *, tidy: bool = False) -> None:
        """Back up what was played. `tidy` also removes unused history, which reads every backup."""
        remember(self.folder.path)
        self.back_up_play()
        if tidy and self.folder.commits:
            with suppress(OSError, SaveError):
                self._remove_unused_history()

    def _remove_unused_history(self) -> None:
        stamp = self.folder.stamp()
        unused = unused_history(self.folder)  # This is slow, so it is done before the lock is taken.
        if unused:
            with self.folder.locked(CLOSING_LOCK_SECONDS):
                if self.folder.stamp() == stamp:
                    for path in unused:
                        path.unlink()
