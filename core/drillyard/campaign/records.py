"""What history is made of: the log's events, the ledger's entries, and the steps of undo."""

from decimal import Decimal
from typing import Any, Literal

from drillyard.rules.model import Level, Modifier, Value

EventKind = Literal[
    "roll", "attempt", "level", "progress", "training", "stall", "ruling", "note", "change", "rule", "session"
]


class Event(Value, frozen=True):
    day: int
    kind: EventKind
    text: str
    character: str | None = None
    skill: str | None = None
    by: str = ""  # Empty for the GM at the machine.
    rule: str = ""  # The method or rule of play behind it.
    dice: str | None = None
    faces: tuple[int, ...] = ()
    total: int | None = None
    target: int | None = None
    outcome: str | None = None
    modifiers: tuple[Modifier, ...] = ()
    levels: tuple[Level | None, Level | None] | None = None  # Before and after, if the skill's level moved.
    secret: bool = False
    reveals: str | None = None  # Another character, whose numbers the text gives away.
    veiled: str = ""  # The text for those who may not see that character. Without one, they get no line.


class Entry(Value, frozen=True):
    """Money or character points, in or out."""

    day: int
    character: str
    currency: Literal["money", "points"]
    amount: Decimal  # For each of its days.
    what: str
    days: int = 1
    daily: bool = False  # It is a run of wages, upkeep or fees, however short.
    other: str | None = None  # The character at the other end of a payment, whom `what` names.


class Step(Value, frozen=True):
    """One command, and how to take it back."""

    line: str
    day: int
    patch: dict[str, dict[str, Any] | list[Any]]
    events: tuple[int, int]  # The length of the log before it and after it.
    entries: tuple[int, int]  # And of the ledger.
    by: str = ""
