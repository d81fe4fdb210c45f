"""What passes between a running command and the user who waits for it."""

from drillyard.campaign.draft import ProgressCallback


def wants_to_stop(on_progress: ProgressCallback) -> bool:
    """Ask a watcher, with no progress to tell it of."""
    return not on_progress(0, 0)


class Progress:
    """A stopped command is abandoned, unless it ends by itself: a run keeps the days that it has played."""

    def __init__(self, on_progress: ProgressCallback | None) -> None:
        self._watcher = on_progress
        self._is_ending = False

    def report(self, done: int, asked: int) -> bool:
        """Tell the user how far the command has come. False asks the command to end."""
        if self._watcher and not self._watcher(done, asked):
            self._is_ending = True
        return not self._is_ending

    def should_abandon(self) -> bool:
        return self._watcher is not None and not self._is_ending and wants_to_stop(self._watcher)
