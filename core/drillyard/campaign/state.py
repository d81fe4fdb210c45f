"""Everything about a campaign that undo takes back."""

from decimal import Decimal
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from drillyard.campaign.calendar import Calendar
from drillyard.campaign.records import Entry, Event
from drillyard.rules.model import ZERO, Character, Definition, Drill, Skill, Training, Value
from drillyard.rules.rolls import DueRoll

by_place = attrgetter("place")  # The order of the roster, and of the queue.


class MadeRoll(Value, frozen=True):
    """One of today's rolls, with its skill as it stood before, so that a ruling can replace it."""

    roll: DueRoll
    total: int
    skill: Skill
    training: Training | None = None
    drill: Drill | None = None
    points_spent: Decimal = ZERO


class SecretRoll(Value, frozen=True):
    """A roll that players have not been shown, and that has not yet changed any sheet."""

    event: Event  # As the GM's log has it.
    roll: DueRoll | None = None  # None for a free roll.
    total: int = 0
    ruling: str = ""  # Logged in place of the dice, if the GM forced the result.


class State(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Only a draft changes one, and only its own copy. No rule depends on the order of a dict."""

    system: str
    day: int = 0
    serial: int = 0  # The last place given out, on the roster or in the queue.
    calendar: Calendar | None = None
    house_rules: dict[str, str] = {}
    definitions: dict[str, Definition] = {}
    characters: dict[str, Character] = {}
    departed: dict[str, str] = {}  # Names of removed characters, for the log.
    trainings: dict[str, Training] = {}
    waiting: tuple[DueRoll, ...] = ()
    roll_counts: dict[str, int] = {}
    made: dict[str, MadeRoll] = {}  # By student and skill, while nothing later depends on the roll.
    runs: dict[str, Entry] = {}  # The ledger's daily amounts that were still running today.
    secret_rolls: dict[str, SecretRoll] = {}  # By their places in the log.

    def unrevealed(self) -> list[SecretRoll]:
        """The secret rolls, oldest first."""
        return [self.secret_rolls[key] for key in sorted(self.secret_rolls, key=int)]

    def waiting_without(self, training: str) -> tuple[DueRoll, ...]:
        """The rolls that would still wait if this training left the queue."""
        rolls = (replace(r, trainings=tuple(t for t in r.trainings if t != training)) for r in self.waiting)
        return tuple(roll for roll in rolls if roll.trainings)
