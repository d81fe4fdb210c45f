"""What a GCS sheet's traits mean for learning: Magery, Talents and granted points."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from drillyard.exchange import gcs_format as gcs
from drillyard.exchange.sheet import Row, bounded, exact
from drillyard.base.errors import Refusal
from drillyard.base.text import fold

Node = TypeVar("Node", gcs.Row, gcs.Trait)

MOST_BONUSES = 200
PLACEHOLDER = re.compile(r"@([^@]+)@")
MAGERY = re.compile(r"magery(?: ([0-9]{1,2}))?(?: ?\(.*)?")
COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "is": str.__eq__,
    "contains": str.__contains__,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
NEGATIONS = {
    "is_not": "is",
    "does_not_contain": "contains",
    "does_not_start_with": "starts_with",
    "does_not_end_with": "ends_with",
}


def enabled(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if not node.disabled:
            yield node
            yield from enabled(node.children or ())


def filled(text: str, replacements: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: replacements.get(found[1], found[0])[:200], text[:1_000]).strip()


def _amount(value: object) -> float:
    """Older sheets write levels as text, with halves as `2.5` or `2½`."""
    found = re.match(r"-?[0-9]{1,4}(\.[0-9]{1,4})?", str(value))
    return float(found[0]) if found else 0


def magery(traits: Iterable[gcs.Trait]) -> int:
    named = ((trait, MAGERY.fullmatch(fold(trait.name))) for trait in traits)
    return bounded(max(0, sum(int(_amount(trait.levels or found[1])) for trait, found in named if found)))


class Bonus(NamedTuple):
    feature: gcs.Feature
    replacements: dict[str, str]
    amount: float

    def applies_to(self, row: Row, tags: list[str]) -> bool:
        feature = self.feature
        return (
            self._holds(feature.name, [row.name])
            and self._holds(feature.specialization, [row.specialization])
            and self._holds(feature.tags or feature.category, tags)
        )

    def _holds(self, criterion: str | gcs.Criterion, texts: list[str]) -> bool:
        if isinstance(criterion, str):
            criterion = gcs.Criterion("is" if criterion else "any", criterion)
        if not (compare := COMPARISONS.get(NEGATIONS.get(criterion.compare, criterion.compare))):
            return True
        wanted = fold(filled(criterion.qualifier, self.replacements))
        return any(compare(fold(text), wanted) for text in texts) != (criterion.compare in NEGATIONS)


class LearningBonuses:
    """Those of Talents, and those in points. Any other shows in the recorded level alone."""

    def __init__(self, traits: Iterable[gcs.Trait]) -> None:
        self._by_skill: dict[str | None, list[Bonus]] = {None: []}  # None for those that name no one skill.
        for bonus in (bonus for trait in traits for bonus in _bonuses_of(trait)):
            name = bonus.feature.name
            named = isinstance(name, gcs.Criterion) and name.compare == "is" and name.qualifier
            alike = self._by_skill.setdefault(fold(filled(named, bonus.replacements)) if named else None, [])
            alike.append(bonus)
            if len(alike) > MOST_BONUSES:
                raise Refusal(f"its Talents give one skill more than the limit of {MOST_BONUSES} bonuses.")

    def apply(self, row: Row, tags: list[str]) -> None:
        totals = {"skill_bonus": 0.0, "skill_point_bonus": 0.0}
        for bonus in (*self._by_skill[None], *self._by_skill.get(fold(row.name), ())):
            if bonus.applies_to(row, tags):
                totals[bonus.feature.type] += bonus.amount
        row.talent = bounded(max(0, int(totals["skill_bonus"])))
        row.granted = exact(min(max(0, totals["skill_point_bonus"]), 1_000))


def _bonuses_of(trait: gcs.Trait) -> Iterator[Bonus]:
    words = re.findall(r"\w+", " ".join([trait.name, *trait.tags, *trait.categories]).casefold())
    wanted = ("skill_point_bonus", "skill_bonus") if "talent" in words else ("skill_point_bonus",)
    for part in (trait, *enabled(trait.modifiers)):
        for feature in part.features:
            if feature.type in wanted and feature.selection_type == "skills_with_name":
                times = _amount(part.levels or trait.levels) if feature.per_level else 1
                yield Bonus(feature, trait.replacements, _amount(feature.amount) * times)
