"""The steps of undo, to go back or forward to any of them."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.nearby_rows import NearbyRows
from drillyard.app.pages.page import Page
from drillyard.app.styled_text import Line
from drillyard.app.table import Column, cells, heading, plain, widths
from drillyard.base.errors import Refusal
from drillyard.commands import undo
from drillyard.views.pages import LOST_DAY
from drillyard.views.undo_steps import StepRow

COLUMNS = (Column("Step", 7), Column("Day", 6), Column("", 6), Column("Command", 56, 200))


class HistoryPage(Page):
    title, scopes = "History", ("history",)
    own_keys = (("Enter", "Go back to here"), ("/", "Filter"))
    news_height = 3

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.nearby: NearbyRows[StepRow] | None = None

    def refresh(self) -> None:
        steps = self.context.session.view.steps
        self.nearby = NearbyRows(
            steps.length,
            lambda indexes, backward: steps.pages(indexes, self._is_wanted, backward=backward),
            max(0, steps.in_force - 1) if steps.in_force < steps.length else None,
        )

    def _is_wanted(self, step: StepRow) -> bool:
        return self.admits(step.description)

    async def press(self, key: str) -> bool:
        assert self.nearby
        if key != "enter" or not self.nearby.rows:
            return self.nearby.move(key)
        step, done = (
            self.nearby.rows[self.nearby.table.cursor][0] + 1,
            self.context.session.view.steps.in_force,
        )
        if step == done:
            raise Refusal("The campaign already stands at this step. Choose an earlier one, or press u.")
        line = (undo.redo if step > done else undo.undo).invoked_with({undo.TO_STEP.key: str(step)})
        reply = await self.context.session.issue(line)
        self.context.news.answer(self.context.session.view, reply)
        return True

    def explain(self) -> Iterator[str]:
        yield "Enter puts the campaign as it stood just after the selected step."
        yield "Undone steps can be redone until a new command replaces them. A backup is taken first."

    def draw(self, width: int, height: int) -> list[Line]:
        nearby, done, sizes = self.nearby, self.context.session.view.steps.in_force, widths(COLUMNS, width)
        assert nearby
        if nearby.searching:
            self.context.session.idle_work.request(nearby, nearby.search)
        if not nearby.rows:
            return self.empty("Nothing has been done yet.", width, height)

        def row(index: int) -> list[tuple[str, Style]]:
            index, step = nearby.rows[index]
            state = "undone" if index >= done else "now" if index == done - 1 else ""
            return plain(
                cells(
                    [str(index + 1), "?" if step.day == LOST_DAY else str(step.day), state, step.description],
                    sizes,
                ),
                index >= done,
            )

        return [heading(COLUMNS, sizes), *nearby.table.draw(row, width, height - 1)]
