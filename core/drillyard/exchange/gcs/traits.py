"""What a GCS sheet's traits mean for learning: Magery, Talents and granted points."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.text import fold
from drillyard.exchange.gcs.file_format import Criterion, Feature, Trait, enabled, filled_in
from drillyard.exchange.sheets.sheet import SkillRow, as_decimal, within_range

MOST_BONUSES = 200
MOST_GRANTED_POINTS = 1_000
LEVEL_BONUS = "skill_bonus"
POINT_BONUS = "skill_point_bonus"
MAGERY = re.compile(r"magery(?: (?P<level>[0-9]{1,2}))?(?: ?\(.*)?")
LEADING_NUMBER = re.compile(r"-?[0-9]{1,4}(\.[0-9]{1,4})?")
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


def _amount(value: object) -> float:
    """Older sheets write levels as text, with halves as `2.5` or `2½`."""
    found = LEADING_NUMBER.match(str(value))
    return float(found[0]) if found else 0


def magery(traits: Iterable[Trait]) -> int:
    total = 0
    for trait in traits:
        if name := MAGERY.fullmatch(fold(trait.name)):
            total += int(_amount(trait.levels or name["level"]))
    return within_range(max(0, total))


class Bonus(NamedTuple):
    """Levels or points that a trait adds to each skill that meets its criteria."""

    feature: Feature
    replacements: dict[str, str]
    amount: float

    @property
    def skill_key(self) -> str | None:
        """None unless it names exactly one skill."""
        name = self.feature.name
        if isinstance(name, Criterion) and name.compare == "is" and name.qualifier:
            return fold(filled_in(name.qualifier, self.replacements))
        return None

    def applies_to(self, row: SkillRow, tags: list[str]) -> bool:
        feature = self.feature
        return (
            self._is_met(feature.name, [row.name])
            and self._is_met(feature.specialization, [row.specialization])
            and self._is_met(feature.tags or feature.category, tags)
        )

    def _is_met(self, criterion: str | Criterion, texts: list[str]) -> bool:
        if isinstance(criterion, str):
            criterion = Criterion("is" if criterion else "any", criterion)
        compare = COMPARISONS.get(NEGATIONS.get(criterion.compare, criterion.compare))
        if compare is None:
            return True
        wanted = fold(filled_in(criterion.qualifier, self.replacements))
        matches = any(compare(fold(text), wanted) for text in texts)
        return not matches if criterion.compare in NEGATIONS else matches


class LearningBonuses:
    """Those of Talents, and those in points. Any other shows in the recorded level alone."""

    def __init__(self, traits: Iterable[Trait]) -> None:
        self._by_skill: dict[str | None, list[Bonus]] = {}
        for trait in traits:
            for bonus in _bonuses_of(trait):
                self._add(bonus)

    def _add(self, bonus: Bonus) -> None:
        alike = self._by_skill.setdefault(bonus.skill_key, [])
        alike.append(bonus)
        if len(alike) > MOST_BONUSES:
            raise Refusal(f"its Talents give one skill more than the limit of {MOST_BONUSES} bonuses.")

    def give_to(self, row: SkillRow, tags: list[str]) -> None:
        totals = {LEVEL_BONUS: 0.0, POINT_BONUS: 0.0}
        candidates = [*self._by_skill.get(None, ()), *self._by_skill.get(fold(row.name), ())]
        for bonus in candidates:
            if bonus.applies_to(row, tags):
                totals[bonus.feature.type] += bonus.amount
        row.talent = within_range(max(0, int(totals[LEVEL_BONUS])))
        row.granted_points = as_decimal(min(max(0, totals[POINT_BONUS]), MOST_GRANTED_POINTS))


def _is_talent(trait: Trait) -> bool:
    labels = " ".join([trait.name, *trait.tags, *trait.categories])
    return "talent" in re.findall(r"\w+", labels.casefold())


def _bonuses_of(trait: Trait) -> Iterator[Bonus]:
    wanted = (POINT_BONUS, LEVEL_BONUS) if _is_talent(trait) else (POINT_BONUS,)
    for part in (trait, *enabled(trait.modifiers)):
        for feature in part.features:
            if feature.type in wanted and feature.selection_type == "skills_with_name":
                times = _amount(part.levels or trait.levels) if feature.per_level else 1
                yield Bonus(feature, trait.replacements, _amount(feature.amount) * times)
