"""Backups: copies of the head, which is enough because history files never change."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from drillyard.saves.storage import TEMPORARY, make_folder, replace_file

Reason = Literal["opened", "played", "branched", "replaced"]
REASONS = {
    "opened": "as it was opened",
    "played": "as it was played",
    "branched": "before undone steps were dropped",
    "replaced": "before a restore",
}
ROUTINE = ("opened", "played")
KEPT_PER_REASON = 10
KEPT_DAYS = 14
STAMP = "%Y%m%d-%H%M%S-%f"
FILE_NAME = re.compile(rf"(2[0-9]{{7}})-([0-9]{{6}})-([0-9]{{6}})-({'|'.join(REASONS)})\.json")


class Backup(NamedTuple):
    taken: datetime
    reason: str
    path: Path


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self) -> list[Backup]:
        found = []
        for path in self.folder.glob("*.json"):
            if name := FILE_NAME.fullmatch(path.name):
                with suppress(ValueError):
                    taken = datetime.fromisoformat(f"{name[1]}T{name[2]}.{name[3]}Z")
                    found.append(Backup(taken, name[4], path))
        return sorted(found, reverse=True)

    def take(self, head: bytes, reason: Reason) -> None:
        existing, now = self.newest_first(), datetime.now(UTC)
        if existing:
            newest = existing[0]
            # A routine copy cannot stand in for the others, since it is soon pruned.
            with suppress(OSError):
                if reason in (*ROUTINE, newest.reason) and newest.path.read_bytes() == head:
                    return
            now = max(now, newest.taken + timedelta(microseconds=1))  # The clock may have been put back.
        make_folder(self.folder)
        backup = Backup(now, reason, self.folder / f"{now:{STAMP}}-{reason}.json")
        replace_file(backup.path, head)
        self._prune([backup, *existing])

    def _prune(self, backups: list[Backup]) -> None:
        """Keep all that a restore replaced, the latest few others, and the first of each recent day."""
        first_of_day = {backup.taken.date(): backup for backup in backups}
        kept = set(list(first_of_day.values())[:KEPT_DAYS])
        for reason in REASONS:
            alike = [backup for backup in backups if backup.reason == reason]
            kept.update(alike if reason == "replaced" else alike[:KEPT_PER_REASON])
        dropped = [backup.path for backup in backups if backup not in kept]
        for path in (*dropped, *self.folder.glob(f"*.json{TEMPORARY}")):
            with suppress(OSError):  # The next backup tries again.
                path.unlink()
