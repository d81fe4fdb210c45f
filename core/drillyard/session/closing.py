"""Looking after the save when play ends: a last backup, and clearing away unused history."""

from contextlib import suppress

from drillyard.saves.folder import Folder
from drillyard.saves.head_tracker import HeadTracker
from drillyard.saves.rescue import rescue_as_backup
from drillyard.saves.storage import SaveError
from drillyard.saves.verify import unused_history

CLOSING_LOCK_SECONDS = 0.5  # Quitting does not wait for someone else's long command.


def take_routine_backup(folder: Folder, tracker: HeadTracker) -> None:
    """As far as the disk allows. Without the lock, it is of the head in memory."""
    with suppress(OSError):
        try:
            with folder.locked(CLOSING_LOCK_SECONDS):
                if tracker.is_settled:
                    folder.note_access()
                    folder.back_up("played")
                    folder.backups.prune()
        except SaveError:
            if tracker.head:
                rescue_as_backup(folder, tracker.head)


def remove_unused_history(folder: Folder) -> None:
    """As far as the disk allows, and only if nobody plays meanwhile."""
    with suppress(OSError, SaveError):
        stamp = folder.stamp()
        unused = unused_history(folder)  # This is slow, so it is done before the lock is taken.
        if not unused:
            return
        with folder.locked(CLOSING_LOCK_SECONDS):
            if folder.stamp() == stamp:
                for path in unused:
                    path.unlink()
