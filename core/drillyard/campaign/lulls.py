"""The stretches of a run in which one day is like the next, so that they need only one plan.

Money still moves daily. The progress of a lull is added in one go on its last day.
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from drillyard.campaign.draft import Draft
from drillyard.campaign.keeping import keep
from drillyard.campaign.lessons import serve, stride
from drillyard.campaign.schedule import Schedule, circles, plan_day
from drillyard.rules.values import MOST_DAYS


class Lull(NamedTuple):
    """One plan, for the trainings of one circle of students and teachers."""

    planned_on: int
    schedule: Schedule


class Lulls:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.schedule = draft.schedule
        self.ending: dict[int, list[Lull]] = defaultdict(list)  # By their last day.
        students = (training.student for training in draft.state.trainings.values())
        for people in circles(draft.state, students):
            present = filter(None, map(draft.state.characters.get, people))
            self._begin({t.id: self.schedule[t.id] for each in present for t in draft.trainings_of(each)})

    def _begin(self, schedule: Schedule) -> None:
        today = self.draft.state.day
        days = max(1, min(_limits(schedule, today), default=MOST_DAYS))
        self.ending[today + days].append(Lull(today, schedule))

    def due(self) -> dict[str, int]:
        """The trainings whose lull ends today, with its length."""
        today = self.draft.state.day
        return {key: today - lull.planned_on for lull in self.ending[today] for key in lull.schedule}

    def plan_tomorrow(self) -> None:
        draft, state, self.schedule = self.draft, self.draft.state, dict(self.schedule)
        for lull in self.ending.pop(state.day):
            still_open = [state.trainings[key] for key in lull.schedule if key in state.trainings]
            for key in lull.schedule:
                if key not in state.trainings:
                    del self.schedule[key]
            if planned := plan_day(draft.world, state, still_open):
                self.schedule |= planned
                self._begin(planned)
        draft.adopt(self.schedule)

    def cut_short(self) -> None:
        """Add the progress of the lulls that the run's end interrupts."""
        for lull in (lull for lulls in self.ending.values() for lull in lulls):
            days = self.draft.state.day - lull.planned_on
            for slot in lull.schedule.values():
                if days and slot.state == "active":
                    lesson = slot.lesson.fork()
                    serve(lesson, days)
                    keep(self.draft, lesson)
        self.draft.changed()


def _limits(schedule: Schedule, today: int) -> Iterator[int]:
    """For each thing that could change the plan, the days for which it cannot."""
    fees = defaultdict[str, Decimal](Decimal)
    for slot in schedule.values():
        lesson, fee = slot.lesson, slot.fee
        student = lesson.student
        for person in (student, lesson.teacher):
            if person and person.status_ends:
                yield person.status_ends - today
            if person and person.wounds_end:
                yield person.wounds_end - today
        if slot.state == "active":
            yield stride(lesson)
            if fee and student.money is not None:
                fees[student.id] += fee
                yield int(student.money // (fees[student.id] + student.upkeep))
        elif slot.short_of_money or slot.countdown:
            yield 1
