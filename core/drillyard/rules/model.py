"""The values that rules read and return. They are saved as they stand here."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from drillyard.rules.wording import fold

ZERO = Decimal(0)

Level = int | str
Status = Literal["free", "job", "travel", "adventure"]


class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Never changed in place, so that an unchanged value can be told by its identity."""


class Modifier(Value, frozen=True):
    value: int
    label: str
    ruled: bool = False  # The GM's ruling, which lasts one roll.


class Default(Value, frozen=True):
    source: str  # An attribute, or a skill's name.
    penalty: int


class Definition(Value, frozen=True, cache_hash=True):
    system: str
    name: str
    attribute: str = ""
    difficulty: str = ""
    defaults: tuple[Default, ...] = ()
    kind: Literal["skill", "spell", "maneuver"] = "skill"
    physical: bool = False
    wildcard: bool = False  # Each level costs three times the points.
    imported: bool = False  # From a library, so the GM's own definition replaces it.
    hidden_by: str = ""  # The character whose sheet brought it, until a player's sheet has it too.
    # Only files from other programs set these three.
    follows: str = ""  # The one default that counts from its source's whole level, not from its points alone.
    defence: bool = False  # A maneuver that starts from its skill's parry or block.
    limit: int | None = None  # The most levels that a maneuver can rise above its default.

    @property
    def id(self) -> str:
        return f"{self.system}/{fold(self.name)}"


class Right(Value, frozen=True):
    """The right to buy a skill, or a level in it."""

    kind: Literal["first", "applied", "level"]
    sessions: int  # How many more ends of a game session it takes to lapse.
    times: int = 1  # Like rights are counted, so that a save does not grow with each of them.


class Schooling(Value, frozen=True):
    """The study points that one teacher has supplied."""

    teacher: str
    points: Decimal
    level: int


class Skill(Value, frozen=True):
    """All that one character has gained in one skill."""

    name: str
    grade: str = ""  # The level, in systems where it is a word.
    points: Decimal = ZERO
    relative: int | None = None  # A level without points, counted from the first level.
    bonus: int = 0
    talent: int = 0
    study_points: Decimal = ZERO
    study_hours: Decimal = ZERO
    task_points: int = 0
    attempts: int = 0
    inspired: bool = False  # The last attempt was a critical success.
    blocked: bool = False
    rights: tuple[Right, ...] = ()
    schooling: tuple[Schooling, ...] = ()  # The latest lesson last.
    tried: int = 0  # Its place among the skills used from default in this game session.
    rulings: tuple[Modifier, ...] = ()  # For the next roll.
    # A character sheet from another program can overrule these three.
    definition: Definition | None = None
    credit: Decimal = ZERO
    hours_per_point: int | None = None


class Drill(Value, frozen=True):
    """A level on loan."""

    skill: str
    level: int


class SheetLine(Value, frozen=True):
    """One skill, as a character sheet last gave it."""

    row: str = ""  # Its id in the file.
    level: int | None = None
    points: Decimal = ZERO
    study_hours: Decimal = ZERO
    relative: int | None = None
    bonus: int = 0
    talent: int = 0


class LastImport(Value, frozen=True):
    """What a sheet said when it was last imported, so that the next import can tell who changed what."""

    name: str
    attributes: dict[str, Level] = {}
    magery: int = 0
    skills: dict[str, SheetLine] = {}
    # Its definitions of skills that another sheet had already brought, and that players could not yet see.
    definitions: dict[str, Definition] = {}


class Character(Value, frozen=True):
    id: str
    name: str
    system: str
    place: int = 0
    attributes: dict[str, Level] = {}
    skills: dict[str, Skill] = {}
    money: Decimal | None = None
    points: Decimal = ZERO
    wage: Decimal = ZERO
    upkeep: Decimal = ZERO
    status: Status = "free"
    status_ends: int | None = None  # Its last day.
    status_after: Status = "free"
    wounded: bool = False
    wounds_end: int | None = None  # The last wounded day, if they heal by themselves.
    player: str = ""
    npc: bool = False
    dice: Literal["auto", "player", "table"] = "auto"
    eidetic: int = 0
    magery: int = 0
    background: str = ""
    drill: Drill | None = None
    last_import: LastImport | None = None
    # The ledger's totals.
    money_in: Decimal = ZERO
    money_out: Decimal = ZERO
    points_in: Decimal = ZERO
    points_out: Decimal = ZERO

    def skill(self, name: str) -> Skill:
        return self.skills.get(fold(name)) or Skill(name)


class Training(Value, frozen=True):
    id: str
    student: str
    skill: str  # Its key among the student's skills.
    method: str
    place: int = 0
    teacher: str | None = None  # Someone on the roster.
    hired: str | None = None  # Or the word for a hired or unnamed teacher.
    travels: bool = False
    until: Level | None = None
    days: int | None = None
    hours: Decimal | None = None
    fee: Decimal | None = None
    options: dict[str, str] = {}
    paused: bool = False
    days_done: int = 0
    # The rest is the method's own record of progress.
    served: Decimal = ZERO
    paid: Decimal = ZERO
    counts: dict[str, int] = {}


def training_id(student: str, skill: str) -> str:
    return f"{student}/{skill}"
