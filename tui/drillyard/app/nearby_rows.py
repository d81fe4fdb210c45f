"""The rows of a history that are near the cursor, read a page at a time however long it is."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from drillyard.app.table import Table
from drillyard.views.pages import Page

T = TypeVar("T")

MARGIN = 120  # Rows kept ready on each side of the cursor.
MOST_ROWS = 3_000


class NearbyRows(Generic[T]):
    def __init__(
        self,
        length: int,
        pages: Callable[[range, bool], Iterator[Page[T]]],
        anchor: int | None = None,
        extra: Sequence[T] = (),
    ) -> None:
        """`pages` reads some indexes, backward or not. It opens at `anchor`, or at the end, after `extra`."""
        self.length, self.pages, self.extra = length, pages, extra
        self.table = Table()
        self.jump(anchor)

    def jump(self, anchor: int | None) -> None:
        self.low = self.high = self.length if anchor is None else min(anchor, self.length)
        self.rows: list[tuple[int, T]] = self._extra_rows()
        self.table.length, self.table.top = len(self.rows), 0
        self.table.cursor = max(0, len(self.rows) - 1) if anchor is None else 0
        self._wants_later = anchor is not None and self.high < self.length
        for _ in range(2):  # Enough for a frame: a segment on each side.
            self._read_more()

    def _extra_rows(self) -> list[tuple[int, T]]:
        return list(enumerate(self.extra, self.length)) if self.high == self.length else []

    @property
    def selected(self) -> T | None:
        return self.rows[self.table.cursor][1] if self.rows else None

    @property
    def index(self) -> int | None:
        """The cursor's index in the history, or None at the end, where it stays as that grows."""
        at_end = self.high == self.length and self.table.cursor >= len(self.rows) - 1
        return None if at_end or not self.rows else self.rows[self.table.cursor][0]

    def move(self, key: str) -> bool:
        if key in ("home", "end"):
            self.jump(0 if key == "home" else None)
        elif self.table.move(key):
            self._read_more()
        else:
            return False
        return True

    @property
    def _short_after(self) -> bool:
        return self.high < self.length and len(self.rows) - self.table.cursor < MARGIN

    @property
    def searching(self) -> bool:
        return self._short_after or (self.low > 0 and self.table.cursor < MARGIN)

    def search(self) -> Iterator[bool]:
        """Read on until the margins are full, yielding True whenever there is more to show."""
        while self.searching:
            rows = len(self.rows)
            self._read_more()
            yield rows < len(self.rows) and rows < MARGIN

    def _read_more(self) -> None:
        table = self.table
        if not self.searching:
            return
        nearer_the_end = table.cursor >= len(self.rows) - table.cursor
        if self._short_after and (self._wants_later or self.low == 0 or nearer_the_end):
            page = next(self.pages(range(self.high, self.length), False))
            self.high = page.indexes.stop
            self.rows += page.rows + self._extra_rows()
            self._wants_later &= not self.rows
            if (surplus := min(len(self.rows) - MOST_ROWS, table.cursor - MARGIN)) > 0:
                self.low, self.rows = self.rows[surplus][0], self.rows[surplus:]
                table.cursor, table.top = table.cursor - surplus, table.top - surplus
        else:
            page = next(self.pages(range(self.low), True))
            self.low, found = page.indexes.start, page.rows
            if self.rows:
                table.cursor, table.top = table.cursor + len(found), table.top + len(found)
            else:
                table.cursor = len(found) - 1
            self.rows[:0] = found
            if len(self.rows) > MOST_ROWS > table.cursor + MARGIN and self.rows[MOST_ROWS][0] < self.length:
                self.high, self.rows = self.rows[MOST_ROWS][0], self.rows[:MOST_ROWS]
        table.resize(len(self.rows))
