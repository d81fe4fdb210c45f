"""GCS's tests of a text or a number, as the rules hold them, and back."""

from math import floor
from typing import Any

from drillyard.exchange.gcs.file_format import AnyCriterion, Criterion, filled_in, leading_number
from drillyard.exchange.names import typable
from drillyard.systems.gurps.criteria import ANY_NUMBER, ANY_TEXT, Bounds, Comparison, Match

# Each with whether it is negated.
COMPARISONS: dict[str, tuple[Comparison, bool]] = {
    "is": ("is", False),
    "is_not": ("is", True),
    "contains": ("contains", False),
    "does_not_contain": ("contains", True),
    "starts_with": ("starts with", False),
    "does_not_start_with": ("starts with", True),
    "ends_with": ("ends with", False),
    "does_not_end_with": ("ends with", True),
}
NAMES_IN_GCS = {comparison: name for name, comparison in COMPARISONS.items()}


def read_match(criterion: str | Criterion | AnyCriterion | None, replacements: dict[str, str]) -> Match:
    if isinstance(criterion, str):
        criterion = Criterion("is" if criterion else "any", criterion)
    if criterion is None or criterion.compare not in COMPARISONS:
        return ANY_TEXT
    comparison, negated = COMPARISONS[criterion.compare]
    return Match(comparison, typable(filled_in(str(criterion.qualifier), replacements)), negated)


def read_bounds(criterion: AnyCriterion | None) -> Bounds:
    if criterion is None:
        return ANY_NUMBER
    value = floor(leading_number(criterion.qualifier))
    by_comparison = {
        "is": Bounds(value, value),
        "is_not": Bounds(value, value, negated=True),
        "at_least": Bounds(least=value),
        "at_most": Bounds(most=value),
    }
    return by_comparison.get(criterion.compare, ANY_NUMBER)


def written_criteria(**criteria: Match | Bounds) -> dict[str, Any]:
    """Each under its key, but for those that pass anything."""
    return {key: _written(each) for key, each in criteria.items() if each not in (ANY_TEXT, ANY_NUMBER)}


def _written(criterion: Match | Bounds) -> dict[str, Any]:
    if isinstance(criterion, Match):
        return {"compare": NAMES_IN_GCS[criterion.comparison, criterion.negated], "qualifier": criterion.text}
    if criterion.least == criterion.most:
        return {"compare": "is_not" if criterion.negated else "is", "qualifier": criterion.least}
    if criterion.least is None:
        return {"compare": "at_most", "qualifier": criterion.most}
    return {"compare": "at_least", "qualifier": criterion.least}
