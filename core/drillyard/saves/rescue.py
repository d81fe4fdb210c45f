"""Writing out a head that is now only in memory."""

import itertools
from pathlib import Path

from drillyard.saves.backups import Backup
from drillyard.saves.folder import Folder, holds_campaign
from drillyard.saves.head import SavedHead
from drillyard.saves.locations import data_folder
from drillyard.saves.storage import make_folder, replace_file


def rescue_as_backup(folder: Folder, head: SavedHead) -> Backup:
    """It only adds files, so it needs no lock. The next commit keeps the backup for good, if need be."""
    folder.history.write_recent(folder.history.folder)
    return folder.backups.take(head.content, "played", folder.access)


def rescue_as_campaign(folder: Folder, head: SavedHead) -> Path:
    """For when the campaign's own folder is gone, or takes no more: a new one in the user's data folder."""
    path = _unused_path(f"{folder.path.name}-rescued")
    make_folder(path, parents=True)
    rescued = Folder(path, head.saved.ruleset)
    folder.history.write_recent(rescued.history.folder)
    replace_file(rescued.head, head.content, folder.access)
    return path


def _unused_path(name: str) -> Path:
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    paths = (data_folder() / "saves" / each for each in itertools.chain([name], numbered))
    return next(path for path in paths if not holds_campaign(path))
