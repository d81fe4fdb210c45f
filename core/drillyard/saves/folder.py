"""One campaign's folder: its lock, and the commits that replace its head."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from drillyard.campaign.book import Book
from drillyard.rules.errors import Refusal
from drillyard.saves.backups import Backups, Reason
from drillyard.saves.head import HeadWriter, read_head
from drillyard.saves.history import History
from drillyard.saves.storage import SaveError, patiently, put_file, sync_folder

HEAD = "campaign.json"
LOCK_SECONDS = 30
STAMP_BYTES = 128  # Enough to reach the commit id.
COMMITS_PER_BACKUP = 50

Stamp = tuple[bytes, int, int] | None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.head = path / HEAD
        self.history = History(path / "history")
        self.backups = Backups(path / "backups")
        self.commits = 0
        self._writer = HeadWriter()

    @property
    def exists(self) -> bool:
        """True also for a campaign that has lost its head, but could be restored."""
        return self.head.exists() or bool(self.backups.newest_first())

    def stamp(self) -> Stamp:
        """Differs whenever the head does."""
        try:
            with patiently(lambda: self.head.open("rb")) as file:
                status = os.fstat(file.fileno())
                return file.read(STAMP_BYTES), status.st_size, status.st_mtime_ns
        except OSError:
            return None

    def load(self) -> Book:
        return read_head(self.head, self.history)

    def conflicted_copies(self) -> list[Path]:
        return sorted(path for path in self.path.glob("campaign*.json") if path != self.head)

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout  # Slow to import, and reading needs no lock.

        try:
            with FileLock(self.path / ".lock").acquire(timeout=LOCK_SECONDS, poll_interval=0.005):
                yield
        except Timeout:
            raise SaveError(
                f"Another Drillyard has been busy with {self.path} for {LOCK_SECONDS} seconds. Try again."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The lock, for one command, which leaves no history files behind unless it commits."""
        with self.locked():
            stamp = self.stamp()
            self.history.begin()
            try:
                yield
            except (Refusal, OSError):
                if self.stamp() == stamp:  # A shared drive may fail a rename that did happen.
                    self.history.abandon()
                raise

    def back_up(self, reason: Reason) -> None:
        if self.head.exists():
            self.backups.take(patiently(self.head.read_bytes), reason)

    def commit(self, book: Book) -> str | None:
        """Under the lock, make this book the campaign. Returns a warning if the disk would not confirm it."""
        content = self._writer.render(book)
        if self.commits % COMMITS_PER_BACKUP == 0:
            with suppress(OSError):  # A routine backup is no reason to refuse a command.
                self.back_up("played" if self.commits else "opened")
        self.history.sync()
        put_file(self.head, content)
        self.commits += 1
        try:
            sync_folder(self.path)
        except OSError as error:  # Too late to refuse: everyone can already read the new head.
            return f"This was saved, but may not survive a power cut: {error.strerror}."
        return None
