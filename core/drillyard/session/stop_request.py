"""What passes between a running command and the user who waits for it."""

from drillyard.campaign.draft import ProgressCallback


def wants_to_stop(on_progress: ProgressCallback) -> bool:
    """Ask the user, with no progress to tell them of."""
    return not on_progress(0, 0)


class StopRequest:
    """A stopped command is abandoned, unless it ends by itself: a run keeps the days that it has played."""

    def __init__(self, on_progress: ProgressCallback | None) -> None:
        self._on_progress = on_progress
        self._is_ending = False

    def report(self, done: int, asked: int) -> bool:
        """Tell the user how far the command has come. False asks the command to end."""
        if self._on_progress and not self._on_progress(done, asked):
            self._is_ending = True
        return not self._is_ending

    def should_abandon(self) -> bool:
        if self._on_progress is None or self._is_ending:
            return False
        return wants_to_stop(self._on_progress)
