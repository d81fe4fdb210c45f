"""Backups: copies of the head, which is enough because history files never change."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from drillyard.saves.storage import make_folder, replace_file

Reason = Literal["opened", "played", "branched", "replaced"]
REASONS = {
    "opened": "as it was opened",
    "played": "as it was played",
    "branched": "before undone steps were dropped",
    "replaced": "before a restore",
}
KEPT_PER_REASON = 10
KEPT_DAYS = 14
STAMP = "%Y%m%d-%H%M%S-%f"
FILE_NAME = re.compile(rf"([0-9]{{8}}-[0-9]{{6}}-[0-9]{{6}})-({'|'.join(REASONS)})\.json")


class Backup(NamedTuple):
    stamp: str
    reason: str
    path: Path

    @property
    def taken(self) -> datetime:
        return datetime.strptime(self.stamp, STAMP).replace(tzinfo=UTC).astimezone()


class Backups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self) -> list[Backup]:
        names = ((FILE_NAME.fullmatch(path.name), path) for path in self.folder.glob("*.json"))
        return sorted((Backup(name[1], name[2], path) for name, path in names if name), reverse=True)

    def take(self, head: bytes, reason: Reason) -> None:
        existing = self.newest_first()
        if reason != "replaced" and existing and existing[0].path.read_bytes() == head:
            return
        make_folder(self.folder)
        replace_file(self.folder / f"{datetime.now(UTC):{STAMP}}-{reason}.json", head)
        self._prune(self.newest_first())

    def _prune(self, backups: list[Backup]) -> None:
        """Keep the latest few for each reason, and the first of each recent day of play."""
        first_of_day = {backup.stamp[:8]: backup for backup in backups}
        kept = set(list(first_of_day.values())[:KEPT_DAYS])
        for reason in REASONS:
            kept.update([backup for backup in backups if backup.reason == reason][:KEPT_PER_REASON])
        for backup in backups:
            if backup not in kept:
                backup.path.unlink(missing_ok=True)
