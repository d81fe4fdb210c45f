"""Logging the trainings that have just stalled."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from drillyard.campaign import messages
from drillyard.campaign.day.outcomes import end_reached_trainings
from drillyard.campaign.draft import Draft
from drillyard.campaign.schedule.independent_groups import related_trainings
from drillyard.campaign.schedule.slots import Schedule, plan_day
from drillyard.rules.rolls import DueRoll


def schedule_around(draft: Draft, characters: Collection[str]) -> Schedule:
    """The next day, for only the trainings that these characters bear on."""
    return plan_day(draft.ruleset, draft.state, related_trainings(draft.state, *characters))


def students_of(draft: Draft, roll: DueRoll) -> list[str]:
    return [draft.state.trainings[training].student for training in roll.trainings]


@contextmanager
def logging_stalls(draft: Draft, characters: Collection[str]) -> Iterator[None]:
    """Log the stalls that a change to these characters brings about between two days."""
    before = schedule_around(draft, characters)
    yield
    end_reached_trainings(draft)
    log_new_stalls(draft, before, schedule_around(draft, characters))


def log_new_stalls(draft: Draft, before: Schedule, after: Schedule) -> None:
    for key, slot in after.items():
        if slot.state != "stalled" or slot.obstacle is None:
            continue
        if key not in before or before[key].state != "stalled":
            draft.log(
                "stall",
                messages.STALLS(),
                slot.obstacle.reason,
                character=slot.lesson.student.id,
                subject=slot.lesson.subject.name,
                rule=slot.method.name,
            )
