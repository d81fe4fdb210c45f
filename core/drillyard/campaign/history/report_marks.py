"""Where the last reports started and ended, so that the next can go on from there."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from drillyard.base.frozen import Frozen
from drillyard.campaign.history.patches import NEW
from drillyard.campaign.model.records import UndoStep

Count = Annotated[int, Meta(ge=0)]


class Moment(Frozen, frozen=True, order=True):
    """A point in the campaign's history: the day, and the lengths of the log and of the ledger."""

    day: Count
    events: Count
    entries: Count

    @classmethod
    def after(cls, step: UndoStep) -> "Moment":
        return cls(step.day, step.events[NEW], step.entries[NEW])


Start = Moment | Count  # Just after a moment, or with the whole of a day.


class ReportMark(Frozen, frozen=True):
    """What one report covered."""

    start: Start
    end: Moment

    def no_later_than(self, now: Moment) -> "ReportMark":
        """Without any part that undo has taken back."""
        start = min(self.start, now) if isinstance(self.start, Moment) else min(self.start, now.day)
        return ReportMark(start, min(self.end, now))


ReportMarks = Mapping[str, ReportMark]  # By who the readers were.


def marks_no_later_than(marks: ReportMarks, now: Moment) -> ReportMarks:
    return {readers: mark.no_later_than(now) for readers, mark in marks.items()}
