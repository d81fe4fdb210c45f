"""What history is made of: the log's events, the ledger's entries, and the steps of undo."""

from decimal import Decimal
from typing import Any, Literal

from drillyard.base.frozen import Frozen, replace
from drillyard.base.messages import Message
from drillyard.rules.characters import Level
from drillyard.rules.rolls import RollRecord

EventKind = Literal[
    "roll", "attempt", "level", "progress", "training", "stall", "ruling", "note", "change", "rule",
    "session", "purse",
]  # fmt: skip
LevelChange = tuple[Level | None, Level | None]  # Before and after.
Currency = Literal["money", "points"]
Purpose = Literal[
    "wage",
    "upkeep",
    "payday wage",
    "payday upkeep",
    "training",
    "teaching",
    "start",
    "purchase",
    "work",
    "payment",
    "award",
    "opening",
    "correction",
]
DAILY_PURPOSES: tuple[Purpose, ...] = ("wage", "upkeep", "training", "teaching")
BOOKKEEPING_PURPOSES: tuple[Purpose, ...] = ("opening", "correction")


class Event(Frozen, frozen=True):
    """One line of the log. It is put into words only when it is shown."""

    day: int
    kind: EventKind
    said: tuple[Message, ...]
    character: str | None = None
    subject: str | None = None  # Its name.
    by: str = ""  # Empty for the GM at the machine.
    rule: str = ""  # The method or rule of play behind it.
    roll: RollRecord | None = None
    levels: LevelChange | None = None  # If the subject's level moved.
    secret: bool = False


class Entry(Frozen, frozen=True):
    """One line of the ledger: money or character points, in or out."""

    day: int
    character: str  # Or FUND.
    currency: Currency
    amount: Decimal  # For each of its days.
    purpose: Purpose
    detail: str = ""  # The subject, the reason for an award, or the name of whoever paid or was paid.
    days: int = 1
    other: str | None = None  # The character at the other end of a payment, or for whom the fund pays.

    def lasting_until(self, last_day: int) -> "Entry":
        return replace(self, days=last_day - self.day + 1)


class UndoStep(Frozen, frozen=True):
    """One command, and how to take it back."""

    line: str
    day: int
    patch: dict[str, dict[str, Any] | list[Any]]
    events: tuple[int, int]  # The length of the log before it and after it.
    entries: tuple[int, int]  # And of the ledger.
    by: str = ""
