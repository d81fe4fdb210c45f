"""The parts of GCS's JSON, versions 2 to 5, that an import reads."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
Points = Annotated[float, Meta(ge=-10_000, le=10_000)]


class Criterion(Struct):
    compare: str = "any"
    qualifier: str = ""


class Default(Struct):
    type: str = ""
    name: str | Criterion = ""
    specialization: str | Criterion = ""
    modifier: Number = 0
    adjusted_level: Number | None = None


class Calc(Struct):
    level: Number | None = None
    value: Number | None = None


class Study(Struct):
    type: str = "self"
    hours: Annotated[float, Meta(ge=0, le=100_000)] = 0


class Row(Struct):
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
    type: str = ""
    selection_type: str = "skills_with_name"
    amount: Any = 0  # Features that no import reads have amounts of other kinds.
    per_level: bool = False
    name: str | Criterion = ""
    specialization: str | Criterion = ""
    tags: str | Criterion = ""
    category: str | Criterion = ""


class Trait(Struct):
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
    attr_id: str = ""
    adj: Number = 0
    calc: Calc = field(default_factory=Calc)


class Profile(Struct):
    name: str = ""


class Versioned(Struct):
    version: int


class File(Struct):
    profile: Profile = field(default_factory=Profile)
    attributes: list[Attribute] = []
    traits: list[Trait] = []
    advantages: list[Trait] = []
    skills: list[Row] = []
    spells: list[Row] = []
    rows: list[Row] = []
