"""The parts of GCS's JSON, versions 2 to 5, that an import reads."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, field

Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
Points = Annotated[float, Meta(ge=-10_000, le=10_000)]

PLACEHOLDER = re.compile(r"@([^@]+)@")  # A blank for the player to fill in.
LONGEST_TEXT = 1_000
LONGEST_REPLACEMENT = 200


class Criterion(Struct):
    """A test of a name or a tag, such as "starts with Guns"."""

    compare: str = "any"
    qualifier: str = ""


class Default(Struct):
    """What a skill or a technique can be used from, without points."""

    type: str = ""
    name: str | Criterion = ""
    specialization: str | Criterion = ""
    modifier: Number = 0
    adjusted_level: Number | None = None


class Calc(Struct):
    """What GCS worked out when it saved the file."""

    level: Number | None = None
    value: Number | None = None


class Study(Struct):
    """Some hours spent on a skill."""

    type: str = "self"
    hours: Annotated[float, Meta(ge=0, le=100_000)] = 0


class Row(Struct):
    """A skill, a technique or a spell, or a container of more."""

    id: str = ""
    type: str = ""
    name: str = ""
    specialization: str = ""
    optional_specialization: str = ""
    difficulty: str = ""
    points: Points = 0
    calc: Calc = field(default_factory=Calc)
    defaults: list[Default | None] = []
    default: Default | None = None
    defaulted_from: Default | None = None
    limit: Number | None = None
    base_skill: str = ""
    prereq_count: Number = 0
    college: str | list[str] = ""
    tags: list[str] = []
    categories: list[str] = []
    replacements: dict[str, str] = {}
    study: list[Study] = []
    study_hours_needed: str | int = ""
    disabled: bool = False
    children: "list[Row] | None" = None


class Feature(Struct):
    """One thing that a trait does, such as a bonus to some skills."""

    type: str = ""
    selection_type: str = "skills_with_name"
    amount: Any = 0  # Features that no import reads have amounts of other kinds.
    per_level: bool = False
    name: str | Criterion = ""
    specialization: str | Criterion = ""
    tags: str | Criterion = ""
    category: str | Criterion = ""


class Trait(Struct):
    """An advantage or a disadvantage, a modifier of one, or a container of more."""

    name: str = ""
    levels: Number | str = 0
    tags: list[str] = []
    categories: list[str] = []
    features: list[Feature] = []
    replacements: dict[str, str] = {}
    disabled: bool = False
    modifiers: "list[Trait]" = []
    children: "list[Trait] | None" = None


class Attribute(Struct):
    """An attribute, or a secondary characteristic."""

    attr_id: str = ""
    adj: Number = 0  # The levels bought.
    calc: Calc = field(default_factory=Calc)


class Profile(Struct):
    """Who the character is."""

    name: str = ""


class Versioned(Struct):
    """The one field that is read before the version is known to be a readable one."""

    version: int


class File(Struct):
    """A sheet, or a library, which has only `rows`."""

    profile: Profile = field(default_factory=Profile)
    attributes: list[Attribute] = []
    traits: list[Trait] = []
    advantages: list[Trait] = []  # What older versions call traits.
    skills: list[Row] = []
    spells: list[Row] = []
    rows: list[Row] = []


Node = TypeVar("Node", Row, Trait)


def enabled(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes and all within them, but for those that are switched off."""
    for node in nodes:
        if not node.disabled:
            yield node
            yield from enabled(node.children or ())


def filled_in(text: str, replacements: dict[str, str]) -> str:
    """The text with each blank that the player has filled in."""

    def replacement(blank: re.Match[str]) -> str:
        return replacements.get(blank[1], blank[0])[:LONGEST_REPLACEMENT]

    return PLACEHOLDER.sub(replacement, text[:LONGEST_TEXT]).strip()
