"""What GURPS keeps about a character and a skill, in both editions."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from drillyard.base.frozen import Frozen
from drillyard.rules.characters import ZERO, Character, Definition, Level, Subject, SystemState
from drillyard.rules.lessons import Learner, Lesson

THIRD = "gurps3"
FOURTH = "gurps4"
ATTRIBUTES = {THIRD: ("ST", "DX", "IQ", "HT"), FOURTH: ("ST", "DX", "IQ", "HT", "Will", "Per")}

SkillKind = Literal["skill", "spell", "maneuver"]
# first: to buy an unknown skill. applied: the same, at the price of its study points. level: to buy a level.
RightKind = Literal["first", "applied", "level"]


class Default(Frozen, frozen=True):
    """A level that a skill has without any points."""

    source: str  # An attribute, or a skill's name.
    penalty: int


class GurpsDefinition(Definition, frozen=True):
    """A skill, a spell or a maneuver."""

    attribute: str = ""
    difficulty: str = ""
    defaults: tuple[Default, ...] = ()
    kind: SkillKind = "skill"
    physical: bool = False
    # Only files from other programs set the rest.
    wildcard: bool = False  # Each level costs three times the points.
    follows: str = ""  # The one default that counts from its source's whole level, not from its points alone.
    defence: bool = False  # A maneuver that starts from its skill's parry or block.
    limit: int | None = None  # The most levels that a maneuver can rise above its default.


class Right(Frozen, frozen=True):
    """The right to buy a skill, or a level in it."""

    kind: RightKind
    sessions: int  # How many more ends of a game session it takes to lapse.
    times: int = 1  # Like rights are counted, so that a save does not grow with each of them.


class Schooling(Frozen, frozen=True):
    """The study points that one teacher has supplied."""

    teacher: str
    points: Decimal
    level: int


class GurpsSkill(Subject, frozen=True):
    """A level follows from the points, so it is never saved."""

    points: Decimal = ZERO
    relative: int | None = None  # A level without points, counted from the first level.
    bonus: int = 0
    talent: int = 0
    study_points: Decimal = ZERO
    study_hours: Decimal = ZERO
    attempts: int = 0  # At Quick Learning.
    inspired: bool = False  # The last attempt was a critical success.
    blocked: bool = False
    rights: tuple[Right, ...] = ()
    schooling: tuple[Schooling, ...] = ()  # The latest lesson last.
    tried: int = 0  # Its order among the skills used from default in this game session.
    # A character sheet from another program can overrule these three.
    definition: GurpsDefinition | None = None
    credit: Decimal = ZERO  # Points that count toward the level but were never paid.
    hours_per_point: int | None = None


class Drill(Frozen, frozen=True):
    """A level on loan."""

    skill: str  # Its key on the sheet.
    level: int


class SheetLine(Frozen, frozen=True):
    """One skill, as a character sheet last gave it."""

    row: str = ""  # Its id in the file.
    level: int | None = None
    points: Decimal = ZERO
    study_hours: Decimal = ZERO
    relative: int | None = None
    bonus: int = 0
    talent: int = 0


class LastImport(Frozen, frozen=True):
    """What a sheet said when it was last imported, so that the next import can tell who changed what."""

    name: str
    attributes: Mapping[str, Level] = {}
    magery: int = 0
    skills: Mapping[str, SheetLine] = {}
    # Its definitions of skills that another sheet had already brought, and that players could not yet see.
    definitions: Mapping[str, GurpsDefinition] = {}


class GurpsState(SystemState, frozen=True):
    """The advantages that bear on learning, a drilled level, and the imported sheet."""

    eidetic: int = 0
    magery: int = 0
    drill: Drill | None = None
    last_import: LastImport | None = None


GurpsCharacter = Character[GurpsState, GurpsSkill]
GurpsLearner = Learner[GurpsState, GurpsSkill]
GurpsLesson = Lesson[GurpsState, GurpsSkill]
