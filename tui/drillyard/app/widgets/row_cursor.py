"""The place of a cursor in a list."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class RowCursor:
    """It is plain data, so that it can follow a change without a frame being drawn."""

    def __init__(self) -> None:
        self.index = 0
        self.top = 0  # The first row in view.
        self.length = 0

    def resize(self, length: int) -> None:
        self.length = length
        self.move_to(self.index)

    def move_to(self, index: int) -> None:
        self.index = max(0, min(index, self.length - 1))

    def find(self, keys: Iterable[str], wanted: str | None) -> None:
        """Go to the row with that key, if there is one."""
        self.index = next((index for index, key in enumerate(keys) if key == wanted), self.index)

    def shift(self, rows: int) -> None:
        """Rows have been added before it, or taken away."""
        self.index += rows
        self.top += rows

    def among(self, rows: Sequence[T]) -> T | None:
        return rows[self.index] if self.index < len(rows) else None

    @property
    def position(self) -> str:
        return f"{self.index + 1} of {self.length}" if self.length else ""
