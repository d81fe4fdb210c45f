"""What a command has to say, for any interface to show."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from drillyard.campaign.records import Event
from drillyard.campaign.state import State
from drillyard.rules.params import Param


@dataclass
class Reply:
    lines: Iterable[str] = ()  # For whoever issued the command. A long report makes them as they are read.
    data: Iterable[Any] | None = None  # The same as JSON values, one a line.
    events: range = range(0)  # Its places in the log.
    asides: list[Event] = field(default_factory=list)  # Shown to everyone, but not kept.
    since: State | None = None  # Where a run of days began, for its digest.
    goal_day: int | None = None  # Where a run that stopped early was going.
    offers: list[Param[Any]] = field(default_factory=list)  # Keys that a form should now ask about.
    effects: list[Callable[[], None]] = field(default_factory=list)  # Outside the campaign, once it is saved.
    shown_once: bool = False  # It holds a passphrase, which must not stay on a screen.
    failed: bool = False  # A check that ran, and found a fault.
    answered: tuple[str, str] | None = None  # A player whose proposal this settles, and what to tell him.

    def say(self, line: str) -> None:
        if not isinstance(self.lines, list):
            self.lines = list(self.lines)
        self.lines.append(line)
