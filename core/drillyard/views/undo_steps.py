"""The steps of undo as rows. Only a GM sees any, since a command's line may hold secrets."""

from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.text import count
from drillyard.campaign.history.segmented_log import SegmentedLog
from drillyard.campaign.model.records import UndoStep
from drillyard.campaign.model.roles import Actor
from drillyard.views.pages import LOST_DAY, HistoryView


class StepRow(NamedTuple):
    """A command, and the day on which it ended."""

    day: int
    line: str
    by: str = ""
    is_amendment: bool = False  # It only notes a change to the past, whose result is among the rows above it.
    is_replayable: bool = True  # If not, nothing before it can be changed.
    days: int = 0  # That it let pass, which may be fewer than its line asked for.

    @property
    def description(self) -> str:
        return f"{self.line} (by {self.by})" if self.by else self.line


def step_row(step: UndoStep) -> StepRow:
    days = step.day - step.first_day
    return StepRow(step.day, step.line, step.by, step.is_amendment, step.is_replayable, days)


class UndoStepsView(HistoryView[UndoStep, StepRow]):
    """Its length includes the undone steps, which follow those in force."""

    def __init__(self, steps: SegmentedLog[UndoStep], in_force: int, actor: Actor) -> None:
        if not actor.is_gm:
            steps = steps.cut(0)
        super().__init__(steps, len(steps), actor)
        self.in_force = min(in_force, self.length)

    def row(self, record: UndoStep) -> StepRow:
        return step_row(record)

    def _lost_row(self, records: int, damage: Refusal) -> StepRow:
        return StepRow(
            LOST_DAY, f"{count(records, 'step')} cannot be shown or undone. {self._why_lost(damage)}"
        )

    def recent_lines(self, most: int) -> list[str]:
        """The lines of the newest steps, as many as can be had without reading a file."""
        return [step.line for step in self._records.tail[-most:]]
