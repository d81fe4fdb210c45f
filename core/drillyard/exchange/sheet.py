"""A fourth-edition character sheet, as any program records it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from drillyard.exchange.names import plain, skill_name
from drillyard.base.errors import Refusal
from drillyard.rules.model import ZERO, Default, Definition
from drillyard.base.value_types import DECIMAL_PLACES, HIGHEST_LEVEL
from drillyard.base.text import fold

SYSTEM = "gurps4"
MOST_ROWS = 5_000
MOST_DEFAULTS = 60  # Of one skill.
MOST_DEFAULTS_IN_ALL = 30_000
DIFFICULTY_LETTERS = {"e": "easy", "a": "average", "h": "hard", "vh": "very-hard", "w": "very-hard"}


class Basis(NamedTuple):
    """What a default counts from: an attribute, or a skill of one specialization or of any."""

    name: str
    penalty: int
    is_skill: bool = False
    specialization: str = ""
    defence: bool = False  # The skill's parry or block.


@dataclass
class Row:
    """A skill, technique or spell."""

    id: str
    name: str
    specialization: str
    attribute: str
    difficulty: str
    kind: Literal["skill", "spell", "maneuver"]
    wildcard: bool = False
    optional: str = ""  # An optional specialization, which `difficulty` has already allowed for.
    points: Decimal = ZERO
    level: int | None = None
    bases: list[Basis] = field(default_factory=list)
    chosen: Basis | None = None  # The default that the program settled on,
    default_level: int | None = None  # and the level that it gave.
    granted: Decimal = ZERO  # Points that a trait adds.
    limit: int | None = None  # The most that a technique can exceed what it is based on.
    ritual: bool = False  # A spell bought as a technique. Its bonus goes on top of its limit.
    talent: int = 0
    study_hours: Decimal = ZERO
    hours_per_point: int | None = None

    @property
    def title(self) -> str:
        return skill_name(self.name, self.specialization, self.optional) or "Unnamed"


class Sheet(NamedTuple):
    name: str
    attributes: dict[str, int]
    magery: int
    rows: list[Row]


def exact(amount: float) -> Decimal:
    return Decimal(f"{amount + 0.0:.{DECIMAL_PLACES}f}".rstrip("0").rstrip("."))


def bounded(level: int) -> int:
    return max(-HIGHEST_LEVEL, min(level, HIGHEST_LEVEL))


def require_few(rows: int) -> None:
    if rows > MOST_ROWS:
        raise Refusal(f"it has a list of {rows:,} skills or spells; the limit is {MOST_ROWS:,}.")


class Listing:
    """Rows under the names that they will have, and the defaults between them."""

    def __init__(self, rows: dict[str, Row]) -> None:
        self.rows = rows
        self._titles: dict[str, list[str]] = {}
        self.definitions: dict[str, Definition] = {}  # Each skill as anyone would learn it.
        for title, row in rows.items():
            spellings = (row.name, skill_name(row.name, row.specialization), row.title)
            for key in {fold(plain(spelling)) for spelling in spellings if row.kind != "spell"}:
                self._titles.setdefault(key, []).append(title)
        defaults = 0
        for title in rows:
            self.definitions[title] = self._definition(title)
            if (defaults := defaults + len(self.definitions[title].defaults)) > MOST_DEFAULTS_IN_ALL:
                raise Refusal(f"its skills have more than the limit of {MOST_DEFAULTS_IN_ALL:,} defaults.")

    def sources(self, basis: Basis, of: str) -> list[str]:
        """What a default of the skill `of` can count from. One not listed may be learned later."""
        if not basis.is_skill:
            return [basis.name]
        name = skill_name(basis.name, basis.specialization)
        titles = self._titles.get(fold(name), [name])[:MOST_DEFAULTS]
        return [title for title in titles if title and fold(title) != fold(of)]

    def _defaults(self, title: str, bases: Iterable[Basis]) -> Iterator[Default]:
        best: dict[str, int] = {}
        for basis in bases:
            for source in self.sources(basis, title):
                best[source] = max(bounded(basis.penalty), best.get(source, -HIGHEST_LEVEL))
            if len(best) >= MOST_DEFAULTS:
                break
        return (Default(source, penalty) for source, penalty in best.items())

    def _definition(self, title: str) -> Definition:
        row = self.rows[title]
        maneuver = row.kind == "maneuver"
        bases = (
            [] if row.wildcard or row.kind == "spell" else [b for b in row.bases if maneuver or not b.defence]
        )
        defaults = tuple(self._defaults(title, bases))
        most = None if row.limit is None or not bases else bounded(max(0, row.limit - bases[0].penalty))
        return Definition(
            SYSTEM,
            title,
            row.attribute,
            row.difficulty,
            defaults,
            row.kind,
            physical=row.kind != "spell" and row.attribute in ("ST", "DX", "HT"),
            wildcard=row.wildcard,
            imported=True,
            follows=defaults[0].source if maneuver and len(defaults) == 1 else "",
            defence=maneuver and any(basis.defence for basis in bases),
            limit=most if maneuver else None,
        )
