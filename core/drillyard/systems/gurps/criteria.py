"""Tests of a text or a number, by which a prerequisite or a bonus picks what it is about."""

from collections.abc import Iterable
from typing import Literal

from drillyard.base.frozen import Frozen
from drillyard.base.text import fold

Comparison = Literal["contains", "is", "starts with", "ends with"]


class Match(Frozen, frozen=True):
    """A test of a text, in any case. `Match()` passes anything, and `Match("is", "Broadsword")` one name.

    GCS's `is_not`, `does_not_contain` and the like are the plain comparison, `negated`.
    """

    comparison: Comparison = "contains"
    text: str = ""
    negated: bool = False

    def passes(self, text: str) -> bool:
        return self.passes_among([text])

    def passes_among(self, texts: Iterable[str]) -> bool:
        """Whether any of several tags or colleges passes. A negated test must hold for them all."""
        is_found = any(self._finds(fold(text)) for text in list(texts) or [""])
        return is_found != self.negated

    def _finds(self, text: str) -> bool:
        wanted = fold(self.text)
        if self.comparison == "is":
            return text == wanted
        if self.comparison == "starts with":
            return text.startswith(wanted)
        if self.comparison == "ends with":
            return text.endswith(wanted)
        return wanted in text


class Bounds(Frozen, frozen=True):
    """A test of a number. `Bounds()` passes anything. GCS's `is` gives both ends; `is_not` negates it."""

    least: int | None = None
    most: int | None = None
    negated: bool = False

    def passes(self, value: int) -> bool:
        is_too_low = self.least is not None and value < self.least
        is_too_high = self.most is not None and value > self.most
        return (is_too_low or is_too_high) == self.negated


ANY_TEXT = Match()
ANY_NUMBER = Bounds()
