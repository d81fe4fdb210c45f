"""What a user's session tells the interface that shows it."""

from drillyard.session.changes import SeenChange


class SessionListener:
    """Each method is called on the event loop. An interface overrides those that it has a use for."""

    def show_change(self, change: SeenChange) -> None:
        """The campaign has changed, and the session's view is already the new one. A redraw follows."""

    def redraw(self) -> None:
        """Something on show may be out of date, such as who is connected, a warning or a forecast."""

    def show_progress(self, seconds_waited: float) -> None:
        """This user's own long job goes on. The session's `progress` says how far it has come."""

    def show_fault(self, fault: str) -> None:
        """For the GM at the machine: something has gone wrong elsewhere in this process."""

    def fail(self, failure: Exception) -> None:
        """A bug arose in work for this user, whose screen should end."""
        raise failure
