"""A list with a cursor, which draws only the rows in view."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.style import Style

from drillyard.app.styled_text import BOLD, CHOSEN, DIM, PLAIN, Line, block, fit


class Column(NamedTuple):
    title: str
    least: int
    most: int = 0  # It grows to this, as room allows.


def widths(columns: Sequence[Column], width: int) -> list[int]:
    spare = width - len(columns) - sum(column.least for column in columns)
    wanted = [max(0, column.most - column.least) for column in columns]
    share = min(1, max(0, spare) / (sum(wanted) or 1))
    return [column.least + int(more * share) for column, more in zip(columns, wanted, strict=True)]


def cells(texts: Sequence[str], sizes: Sequence[int]) -> str:
    return " ".join([fit(text, size) for text, size in zip(texts, sizes, strict=False)])


def heading(columns: Sequence[Column], sizes: Sequence[int]) -> Line:
    return [(f" {cells([column.title for column in columns], sizes)}", BOLD)]


def rows_moved(key: str, page: int, length: int) -> int | None:
    """None for a key that is not a movement."""
    return {
        "up": -1, "k": -1, "down": 1, "j": 1,
        "pageup": -page, "pagedown": page, "home": -length, "end": length,
    }.get(key)  # fmt: skip


class Table:
    def __init__(self) -> None:
        self.cursor = 0
        self.top = 0
        self.length = 0
        self.page = 1  # Rows in view at the last drawing.

    def resize(self, length: int) -> None:
        self.length = length
        self.cursor = max(0, min(self.cursor, length - 1))

    def find(self, keys: Iterable[str], wanted: str | None) -> None:
        """Put the cursor on the row with that key, if there is one."""
        self.cursor = next((index for index, key in enumerate(keys) if key == wanted), self.cursor)

    def move(self, key: str) -> bool:
        """False for a key that is not a movement."""
        if (rows := rows_moved(key, self.page, self.length)) is None:
            return False
        self.cursor += rows
        if key.startswith("page"):
            self.top += rows
        self.resize(self.length)
        return True

    def draw(
        self,
        row: Callable[[int], Sequence[tuple[str, Style]]],
        width: int,
        height: int,
        *,
        focused: bool | None = True,
    ) -> list[Line]:
        """`row` gives the lines of one row, each with its style. With `focused` None, no cursor shows."""
        if not self.length or height < 1:
            return block([], height)
        top = max(0, self.cursor - height + 1, min(self.top, self.cursor))
        rows = {self.cursor: row(self.cursor)}
        used, first, last = len(rows[self.cursor]), self.cursor, self.cursor

        def grow_upward(limit: int) -> None:
            nonlocal used, first
            while first > limit and used < height and used + len(above := row(first - 1)) <= height:
                first -= 1
                rows[first], used = above, used + len(above)

        grow_upward(top)
        while last + 1 < self.length and used < height:
            last += 1
            rows[last] = row(last)
            used += len(rows[last])
        grow_upward(0)
        self.top, self.page = first, max(1, last - first + (used <= height))
        lines: list[Line] = []
        for index in range(first, last + 1):
            for number, (text, style) in enumerate(rows[index]):
                if index != self.cursor or number or focused is None:
                    lines.append([(f" {text}", style)])
                elif focused:
                    lines.append([(fit(f"▶{text}", width), CHOSEN)])
                else:
                    lines.append([(f"▷{text}", style + BOLD)])
        return block(lines, height)

    def position(self) -> str:
        """Where the cursor is, if there is more than fits."""
        return f"{self.cursor + 1} of {self.length}" if self.length > self.page else ""


def plain(text: str, dim: bool = False) -> list[tuple[str, Style]]:
    return [(text, DIM if dim else PLAIN)]
