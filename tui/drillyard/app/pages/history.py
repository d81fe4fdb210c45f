"""The steps of undo, to go back or forward to any of them."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.ink import Line
from drillyard.app.pages.page import Page
from drillyard.app.seat import Seat
from drillyard.app.table import Column, cells, heading, plain, widths
from drillyard.app.window import Window
from drillyard.campaign.history.records import UndoStep
from drillyard.campaign.history.segmented_log import LogSlice
from drillyard.play import steps
from drillyard.base.errors import Refusal

COLUMNS = (Column("Step", 7), Column("Day", 6), Column("", 6), Column("Command", 56, 200))


class HistoryPage(Page):
    title, scopes = "History", ("history",)
    own_keys = (("Enter", "Go back to here"), ("/", "Filter"))
    news_height = 3

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.window: Window[UndoStep] | None = None

    def refresh(self) -> None:
        book = self.seat.view.book
        self.window = Window(
            book.steps, len(book.steps), self._select, max(0, book.mark.steps - 1) if book.undone else None
        )

    def _select(self, stretch: LogSlice[UndoStep]) -> list[tuple[int, UndoStep]]:
        if stretch.damage:
            return [
                (stretch.places.start, UndoStep(self.seat.view.why_lost(stretch.damage), 0, {}, (0, 0), (0, 0)))
            ]
        # Patches are large, and a list has no use for them.
        bare = (UndoStep(step.line, step.day, {}, step.events, step.entries, step.by) for step in stretch.records)
        return [
            pair for pair in zip(stretch.places, bare, strict=True) if self.admits(steps.describe(pair[1]))
        ]

    async def press(self, key: str) -> bool:
        assert self.window
        if key != "enter" or not self.window.rows:
            return self.window.move(key)
        step, done = self.window.rows[self.window.table.cursor][0] + 1, self.seat.view.book.mark.steps
        if step == done:
            raise Refusal("The campaign already stands at this step. Choose an earlier one, or press u.")
        line = (steps.redo if step > done else steps.undo).line({steps.TO_STEP.key: str(step)})
        self.seat.news.answer(self.seat.view, await self.seat.issue(line))
        return True

    def explain(self) -> Iterator[str]:
        yield "Enter puts the campaign as it stood just after the selected step."
        yield "Undone steps can be redone until a new command replaces them. A backup is taken first."

    def draw(self, width: int, height: int) -> list[Line]:
        window, done, sizes = self.window, self.seat.view.book.mark.steps, widths(COLUMNS, width)
        assert window
        if window.searching:
            self.seat.later(window, window.search)
        if not window.rows:
            return self.empty("Nothing has been done yet.", width, height)

        def row(index: int) -> list[tuple[str, Style]]:
            place, step = window.rows[index]
            state = "undone" if place >= done else "now" if place == done - 1 else ""
            return plain(
                cells([str(place + 1), str(step.day), state, steps.describe(step)], sizes), place >= done
            )

        return [heading(COLUMNS, sizes), *window.table.draw(row, width, height - 1)]
