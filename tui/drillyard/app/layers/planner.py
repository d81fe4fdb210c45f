"""Every way to learn a skill, side by side. Enter starts the chosen one."""

from collections.abc import Awaitable, Callable, Iterator

from rich.style import Style

from drillyard.app.ink import (
    BAD,
    BOLD,
    DIM,
    GOOD,
    PLAIN,
    Line,
    block,
    key_hints,
    paragraph,
    paragraphs,
    rule,
)
from drillyard.app.seat import Seat
from drillyard.app.stage import Layer
from drillyard.app.table import Column, Table, cells, heading, widths
from drillyard.campaign import language
from drillyard.forecast.planner import Plan, Way, plan
from drillyard.forecast.wording import sentences
from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments

COLUMNS = (
    Column("Way", 23, 50),
    Column("Time", 14, 18),
    Column("Cost", 8, 14),
    Column("Chance", 6, 8),
    Column("", 24, 40),
)
DETAIL_HEIGHT = 5


class Planner(Layer):
    def __init__(self, seat: Seat, given: Arguments, issue: Callable[[language.Line], Awaitable[None]]) -> None:
        self.seat, self.given, self.issue = seat, given, issue
        self.table = Table()
        self.plan: Plan | None = None
        self.error = ""
        self.chosen_label = ""  # The cursor returns to this way when the plan is worked out again.
        self.work = self._work_out()
        # A line that cannot be planned is refused here, where it can still be corrected.
        next(self.work, None)

    def _work_out(self) -> Iterator[None]:
        self.plan = yield from plan(self.seat.forecaster, self.seat.view.campaign, self.given)
        self.table.resize(len(self.plan.ways))
        self.table.find((way.label for way in self.plan.ways), self.chosen_label)

    def _work_on(self) -> Iterator[None]:
        try:
            for _ in self.work:  # Not `yield from`, which would close the work when a slice is dropped.
                yield
        except Refusal as refusal:
            self.error = str(refusal)

    def _is_worked_out(self) -> bool:
        return bool(self.plan or self.error)

    def refresh(self) -> None:
        if self.plan and self.plan.ways:
            self.chosen_label = self.plan.ways[self.table.cursor].label
        self.plan, self.error, self.work = None, "", self._work_out()

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    async def press(self, key: str) -> None:
        if key in ("escape", "q"):
            self.seat.stage.dismiss(self)
            return
        # A key typed ahead waits for the ways that it is meant for.
        if not await self.seat.wait_for(self._is_worked_out, lambda: next(self._work_on(), None)):
            self.seat.stage.dismiss(self)
            return
        if self.plan and self.plan.ways:
            self.error = ""
            if key == "enter":
                way = self.plan.ways[self.table.cursor]
                if way.refusal:
                    raise Refusal(way.refusal)
                await self.issue(self.seat.host.game.parse(way.line))
                self.seat.stage.dismiss(self)
            self.table.move(key)

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.plan or not self.plan.ways:
            if not (self.plan or self.error):
                self.seat.later(self.work, self._work_on)
            return block(
                [rule(width, "Plan"), *paragraph(self.error or "Working out the odds…", width)], height
            )
        ways, sizes = self.plan.ways, widths(COLUMNS, width)

        def row(index: int) -> list[tuple[str, Style]]:
            way = ways[index]
            if way.refusal:
                lines = [(cells([way.label, f"✗ {way.refusal}"], [sizes[0], width - sizes[0] - 2]), DIM)]
            else:
                text = cells([way.label, way.time, way.cost, way.chance, way.marks], sizes)
                lines = [(text, GOOD if way.is_best else PLAIN)]
            if index + 1 < len(ways) and (title := _group(ways[index + 1])) != _group(way):
                lines.append((title, BOLD))
            return lines

        chosen = ways[self.table.cursor]
        odds = sentences(self.seat.view.campaign, chosen.forecast) if chosen.forecast else []
        detail = (
            paragraph(self.error, width, BAD)
            if self.error
            else paragraphs([chosen.refusal or " ".join(odds)], width)
        )
        rows = self.table.draw(row, width, height - 2 - DETAIL_HEIGHT)
        return [
            rule(width, self.plan.title),
            heading(COLUMNS, sizes),
            *rows,
            *block([rule(width, chosen.line), *detail], DETAIL_HEIGHT),
        ]

    def footer(self, width: int) -> Line:
        action = "Start" if self.seat.actor.is_gm else "Propose"
        return key_hints([("Enter", action), ("↑↓", "Choose"), ("Esc", "Close")], width)


def _group(way: Way) -> str:
    if way.refusal:
        return "Not allowed:"
    return "Only during an adventure:" if way.needs_adventure else "In downtime:"
