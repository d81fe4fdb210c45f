"""The two ways to score dice other than adding them all up: keeping some, and counting hits."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from drillyard.base.text import count

COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class Keep(NamedTuple):
    """Only the highest or the lowest of the dice are added up."""

    number: int
    highest: bool

    def __str__(self) -> str:
        return f"{'kh' if self.highest else 'kl'}{self.number}"

    def score(self, faces: Sequence[int]) -> int:
        return sum(self._best_first(faces)[: self.number])

    def describe(self, faces: Sequence[int]) -> str:
        best_first = self._best_first(faces)
        kept = _joined("+", best_first[: self.number]) or "0"
        dropped = _joined(", ", best_first[self.number :])
        return f"{kept} (dropped {dropped})"

    def _best_first(self, faces: Sequence[int]) -> list[int]:
        return sorted(faces, reverse=self.highest)


class Hits(NamedTuple):
    """The dice are not added up: each one that meets a comparison counts 1."""

    comparison: str
    threshold: int

    def __str__(self) -> str:
        return f"{self.comparison}{self.threshold}"

    def score(self, faces: Sequence[int]) -> int:
        return sum(map(self._is_hit, faces))

    def describe(self, faces: Sequence[int]) -> str:
        hits = [face for face in faces if self._is_hit(face)]
        misses = [face for face in faces if not self._is_hit(face)]
        parts = [_joined(", ", hits)] if hits else []
        if misses:
            parts.append(f"missed {_joined(', ', misses)}")
        return f"{count(len(hits), 'hit')} ({'; '.join(parts)})"

    def _is_hit(self, face: int) -> bool:
        return bool(COMPARISONS[self.comparison](face, self.threshold))


def _joined(separator: str, faces: Sequence[int]) -> str:
    return separator.join(map(str, faces))
