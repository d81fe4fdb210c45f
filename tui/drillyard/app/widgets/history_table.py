"""A long table over one of the histories, of which only the rows near the cursor are held."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from drillyard.app.styled_text import MUTED, Line
from drillyard.app.widgets.columns import Column, Row
from drillyard.app.widgets.long_table import LongTable
from drillyard.app.widgets.nearby_rows import NearbyRows
from drillyard.app.widgets.row_cursor import RowCursor
from drillyard.session.user_session import UserSession
from drillyard.views.pages import Page

T = TypeVar("T")


class HistoryTable(LongTable, Generic[T]):
    """It reads on in idle time, and at once for a key that needs the rows."""

    def __init__(self, id: str, session: UserSession, *, clicks_to_choose: int = 0) -> None:
        super().__init__(id, classes="pane", clicks_to_choose=clicks_to_choose)
        self._session = session
        self.nearby: NearbyRows[T] = NearbyRows(self.cursor, 0, lambda indexes, backward: iter(()))

    def load(
        self,
        length: int,
        pages: Callable[[range, bool], Iterator[Page[T]]],
        anchor: int | None = None,
        extra: Sequence[T] = (),
    ) -> None:
        self.nearby.cursor = RowCursor()  # Its search may not have been dropped yet.
        self.nearby = NearbyRows(self.cursor, length, pages, anchor, extra)

    def show_history(
        self, columns: Sequence[Column], row: Callable[[int], Row], advice: Sequence[Line]
    ) -> None:
        if not self.nearby.has_answer:
            self._session.idle_work.request(self.nearby, self.nearby.search)
        self.show(columns, row, advice if self.nearby.has_answer else [[("Searching…", MUTED)]])

    async def until_row_is_found(self) -> None:
        """A key that was typed ahead of a search acts on the row that the search finds."""
        if not self.nearby.rows:
            await self._session.wait_for(self.nearby)

    async def action_move(self, rows: int) -> None:
        if not 0 <= self.cursor.index + rows < self.cursor.length:
            await self._session.wait_for(self.nearby)
        await super().action_move(rows)
        self.nearby.do_slice()

    def action_to_start(self) -> None:
        self.nearby.jump(0)

    def action_to_end(self) -> None:
        self.nearby.jump(None)
