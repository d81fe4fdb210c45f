"""Every way to learn a skill, side by side. Enter starts the chosen one."""

from collections.abc import Awaitable, Callable

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.screen_stack import Dialog
from drillyard.app.styled_text import (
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
from drillyard.app.table import Column, Table, cells, heading, widths
from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.commands.declaration import Invocation
from drillyard.forecast.rows import GROUP_HEADINGS, PlanRows
from drillyard.session.changes import SeenChange
from drillyard.session.plans import invocation_for

COLUMNS = (
    Column("Way", 23, 50),
    Column("Time", 14, 18),
    Column("Cost", 8, 14),
    Column("Chance", 6, 8),
    Column("", 24, 40),
)
DETAIL_HEIGHT = 5


class Planner(Dialog):
    def __init__(
        self, context: ScreenContext, arguments: Arguments, issue: Callable[[Invocation], Awaitable[None]]
    ) -> None:
        """A line that cannot be planned is refused here, where it can still be corrected."""
        self.context, self.issue = context, issue
        self.computation = context.session.plan(arguments)
        self.table = Table()
        self.shown: PlanRows | None = None
        self.error = ""

    def _plan(self) -> PlanRows | None:
        """When it has been worked out again, the cursor returns to the way that it was on."""
        plan = self.computation.result
        if not plan or not plan.options:
            return None
        if plan is not self.shown:
            chosen = self.shown.options[self.table.cursor].label if self.shown else ""
            self.table.resize(len(plan.options))
            self.table.find((way.label for way in plan.options), chosen)
            self.shown = plan
        return plan

    def refresh(self, change: SeenChange) -> None:
        if change.is_visible:
            self.error = ""

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    async def press(self, key: str) -> None:
        if key in ("escape", "q"):
            self.context.stack.dismiss(self)
            return
        # A key typed ahead waits for the ways that it is meant for.
        if not await self.context.session.wait_for(self.computation):
            self.context.stack.dismiss(self)
            return
        if plan := self._plan():
            self.error = ""
            if key == "enter":
                way = plan.options[self.table.cursor]
                if way.refusal:
                    raise Refusal(way.refusal)
                await self.issue(invocation_for(plan, way))
                self.context.stack.dismiss(self)
            self.table.move(key)

    def draw(self, width: int, height: int) -> list[Line]:
        self.context.session.idle_work.result_of(self.computation)
        if not (plan := self._plan()):
            text = self.computation.refusal or "Working out the odds…"
            return block([rule(width, "Plan"), *paragraph(text, width)], height)
        ways, sizes = plan.options, widths(COLUMNS, width)

        def row(index: int) -> list[tuple[str, Style]]:
            way = ways[index]
            if way.refusal:
                lines = [(cells([way.label, f"✗ {way.refusal}"], [sizes[0], width - sizes[0] - 2]), DIM)]
            else:
                text = cells([way.label, way.time, way.cost, way.chance, way.marks], sizes)
                lines = [(text, GOOD if way.is_best else PLAIN)]
            if index + 1 < len(ways) and ways[index + 1].group != way.group:
                lines.append((GROUP_HEADINGS[ways[index + 1].group], BOLD))
            return lines

        chosen = ways[self.table.cursor]
        detail = (
            paragraph(self.error, width, BAD)
            if self.error
            else paragraphs([chosen.refusal or " ".join(chosen.sentences)], width)
        )
        rows = self.table.draw(row, width, height - 2 - DETAIL_HEIGHT)
        return [
            rule(width, plan.title),
            heading(COLUMNS, sizes),
            *rows,
            *block([rule(width, str(invocation_for(plan, chosen))), *detail], DETAIL_HEIGHT),
        ]

    def footer(self, width: int) -> Line:
        action = "Start" if self.context.session.actor.is_gm else "Propose"
        return key_hints([("Enter", action), ("↑↓", "Choose"), ("Esc", "Close")], width)
