"""What a command has to say, for any interface to show."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from drillyard.campaign.history.records import Event
from drillyard.views.digest import Checkpoint


class AnsweredProposal(NamedTuple):
    """What to tell the player whose proposal a command has settled."""

    player: str
    text: str


@dataclass
class Reply:
    """The events of the log are only pointed to, so that each user reads them through their own view."""

    lines: Iterable[str] = ()  # For whoever issued the command. A long report makes them as they are read.
    data: Iterable[Any] | None = None  # The same as JSON values, one a line.
    events: range = range(0)  # Its indexes in the log.
    asides: list[Event] = field(default_factory=list)  # Shown to everyone, but not kept.
    since: Checkpoint | None = None  # Where a run of days began, for its digest.
    goal_day: int | None = None  # Where a run that stopped early was going.
    effects: list[Callable[[], None]] = field(default_factory=list)  # Outside the campaign, once it is saved.
    shown_once: bool = False  # It holds a passphrase, which must not stay on a screen.
    failed: bool = False  # A check that ran, and found a fault.
    answered: AnsweredProposal | None = None

    def say(self, line: str) -> None:
        if not isinstance(self.lines, list):
            self.lines = list(self.lines)
        self.lines.append(line)
