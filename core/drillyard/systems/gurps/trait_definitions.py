"""Reading the GM's own definition of a language, an advantage or a Talent, and describing one."""

from decimal import Decimal
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import count, fold, listing, number
from drillyard.base.value_types import HIGHEST_LEVEL, NAME, TEXT, Amount, Whole
from drillyard.systems.gurps.criteria import ANY_TEXT, Match
from drillyard.systems.gurps.definitions import SEPARATOR_OUTSIDE_BRACKETS
from drillyard.systems.gurps.state import (
    FOURTH,
    GurpsDefinition,
    TraitBonus,
    TraitKind,
    split_name,
)
from drillyard.systems.gurps.traits import WRITTEN, language_pair

USUAL_TALENT_LEVELS = 4
MOST_SKILLS_NAMED = 6

COST = Parameter(
    "points",
    Amount("0.5", 1_000),
    "The character points that each level of an advantage or a Talent costs.",
    required=True,
    gm_only=True,
)
LEVELS = Parameter(
    "levels",
    Whole(1, HIGHEST_LEVEL),
    "How many levels it has: 1 if left out, or 4 for a Talent.",
    gm_only=True,
)
SKILLS = Parameter(
    "skills", TEXT, "The skills that a Talent raises, such as Diagnosis,Surgery.", required=True, gm_only=True
)
KEYS_BY_KIND: dict[str, tuple[Parameter[Any], ...]] = {
    "language": (),
    "advantage": (COST, LEVELS),
    "talent": (COST, LEVELS, SKILLS),
}


def read_trait(edition: str, name: str, kind: TraitKind, arguments: Arguments) -> GurpsDefinition:
    """A language is read as its speech, whichever half is named."""
    if kind == "language" and edition != FOURTH:
        raise Refusal("In the third edition a language is a skill. Try attribute=IQ difficulty=average.")
    if kind == "language":
        is_written = fold(name).endswith(WRITTEN)
        speech, writing = language_pair(name[: -len(WRITTEN)] if is_written else name)
        NAME.parse(writing.name)  # It too must be short enough to type.
        return speech
    is_talent = kind == "talent"
    return GurpsDefinition(
        edition,
        name,
        kind=kind,
        level_costs=(arguments[COST],),
        levels=arguments.get_or(LEVELS, USUAL_TALENT_LEVELS if is_talent else 1),
        bonuses=_talent_bonuses(arguments[SKILLS]) if is_talent else (),
    )


def _talent_bonuses(text: str) -> tuple[TraitBonus, ...]:
    """A skill that is named without a specialization is raised in all of them."""
    titles = [NAME.parse(part) for part in SEPARATOR_OUTSIDE_BRACKETS.split(text) if part.strip()]
    by_key = {fold(title): title for title in titles}
    bonuses = []
    for title in by_key.values():
        name, specialization = split_name(title)
        if specialization and fold(name) in by_key:
            continue  # It would be raised twice.
        within = Match("is", specialization) if specialization else ANY_TEXT
        bonuses.append(TraitBonus(name=Match("is", name), specialization=within, speeds_study=True))
    return tuple(bonuses)


def skills_named_by(trait: GurpsDefinition) -> list[str]:
    """The skills and spells that its bonuses name outright."""
    return [
        f"{bonus.name.text} ({bonus.specialization.text})" if bonus.specialization.text else bonus.name.text
        for bonus in trait.bonuses
        if bonus.name.comparison == "is" and not bonus.name.negated
    ]


def describe_trait(trait: GurpsDefinition) -> str:
    costs = trait.level_costs or (Decimal(0),)
    price = ", then ".join([*map(number, costs[:-1]), count(costs[-1], "point")])
    if trait.levels > len(costs):
        price += " a level"
    words = ["Talent" if trait.kind == "talent" else trait.kind, price]
    if trait.kind != "language" and len(costs) < trait.levels < HIGHEST_LEVEL:
        words.append(f"up to level {trait.levels}")
    if skills := skills_named_by(trait):
        more = [f"{len(skills) - MOST_SKILLS_NAMED} more"] if len(skills) > MOST_SKILLS_NAMED else []
        words.append(f"raises {listing([*skills[:MOST_SKILLS_NAMED], *more])}")
    return ", ".join(words)
