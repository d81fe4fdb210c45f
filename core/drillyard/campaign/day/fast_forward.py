"""Passing many days quickly: where one day is like the next, they share one plan and one step.

Money still moves daily. The progress of such a span is added in one go on its last day.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.value_types import MOST_DAYS
from drillyard.campaign.day.outcomes import keep
from drillyard.campaign.day.passing import DayByDay
from drillyard.campaign.draft import Draft
from drillyard.campaign.model.paydays import days_until_payday
from drillyard.campaign.model.state import State
from drillyard.campaign.schedule.independent_groups import groups_of
from drillyard.campaign.schedule.slots import Schedule, plan_day
from drillyard.campaign.schedule.step import days_until_change, step
from drillyard.rules.trainings import FUND


class Span(NamedTuple):
    """Like days, for the trainings of one group."""

    planned_on: int
    schedule: Schedule


class FastForward(DayByDay):
    """Plans a group again only when something about it can have changed."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._spans_ending: dict[int, list[Span]] = defaultdict(list)  # By their last day.
        self._planned_on: dict[str, int] = {}  # By training.
        students = [training.student for training in draft.state.trainings.values()]
        for group in groups_of(draft.state, students):
            present = filter(None, map(draft.state.characters.get, group))
            trainings = [training for each in present for training in draft.trainings_of(each)]
            self._begin_span({training.id: self.schedule[training.id] for training in trainings})

    def _begin_span(self, schedule: Schedule) -> None:
        today = self.draft.state.day
        days = max(1, min(_limits(schedule, self.draft.state), default=MOST_DAYS))
        self._planned_on |= dict.fromkeys(schedule, today)
        self._spans_ending[today + days].append(Span(today, schedule))

    def days_to_step(self) -> Mapping[str, int]:
        today = self.draft.state.day
        return {key: today - span.planned_on for span in self._spans_ending[today] for key in span.schedule}

    def plan_tomorrow(self) -> None:
        state = self.draft.state
        self.schedule = dict(self.schedule)  # Today's is still needed, to tell which stalls are new.
        for span in self._spans_ending.pop(state.day):
            still_open = []
            for key in span.schedule:
                if key in state.trainings:
                    still_open.append(state.trainings[key])
                else:
                    del self.schedule[key]
            if still_open:
                planned = plan_day(self.draft.ruleset, state, still_open)
                self.schedule |= planned
                self._begin_span(planned)

    def days_owed(self, training_id: str) -> int:
        return self.draft.state.day - self._planned_on[training_id]

    def finish(self) -> None:
        today = self.draft.state.day
        cut_short = [
            span for spans in self._spans_ending.values() for span in spans if span.planned_on < today
        ]
        for span in cut_short:
            for slot in span.schedule.values():
                if outcome := step(slot, today - span.planned_on):
                    keep(self.draft, outcome)


def _limits(schedule: Schedule, state: State) -> Iterator[int]:
    """For each thing that could change the plan, the days for which it cannot."""
    today = state.day
    daily_fees: defaultdict[str, Decimal] = defaultdict(Decimal)
    for slot in schedule.values():
        student = slot.lesson.student
        for person in slot.lesson.people:
            if person.status_ends:
                yield person.status_ends - today
            if person.wounds_end:
                yield person.wounds_end - today
        if slot.state == "active":
            yield days_until_change(slot.method, slot.lesson)
            if slot.fee and slot.lesson.training.from_fund:
                daily_fees[FUND] += slot.fee
                yield int(state.fund // daily_fees[FUND])
            elif slot.fee and student.money is not None:
                daily_fees[student.id] += slot.fee
                yield int(student.money // (daily_fees[student.id] + student.upkeep_today))
                if student.has_paydays:
                    yield days_until_payday(student, state.calendar, today)
        elif slot.short_of_money or slot.days_to_interruption:
            yield 1
