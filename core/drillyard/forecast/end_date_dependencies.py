"""Trainings that bear on the main one only by the day on which they end.

One that has the same hours on every day of its life goes the same way whatever the others do. So a sum need
not follow its progress, which would multiply the snapshots: its own forecast says when it ends.
"""

from bisect import bisect_left
from decimal import Decimal
from typing import NamedTuple

from drillyard.forecast.forecast import IMPOSSIBLE, FinishDistribution
from drillyard.forecast.related_trainings import RelatedTrainings
from drillyard.forecast.schedule_index import IndexedTraining, is_open_ended


class Bystander(NamedTuple):
    """When such a training ends."""

    distribution: FinishDistribution
    days_before_dice: int
    hours: frozenset[Decimal | None]  # All that a day may give it.

    @property
    def is_usable(self) -> bool:
        """Whether it keeps its hours until it finishes."""
        distribution = self.distribution
        only_finishes = distribution.chance_of("finished", "uncounted") > 1 - IMPOSSIBLE
        return len(self.hours) == 1 and None not in self.hours and only_finishes

    @property
    def days_to_first_check(self) -> int:
        """It can end only then, and every `spacing` days after."""
        first_end = self.days_before_dice + self.distribution.days[0]
        return (first_end - 1) % self.distribution.spacing + 1

    def chance_of_ending(self, in_days: int) -> float | None:
        """Given that it lasts until then. None past the days that its own sum counted exactly."""
        distribution = self.distribution
        day = in_days - self.days_before_dice
        if not distribution.is_complete and day >= distribution.reach.exact_before:
            return None
        index = bisect_left(distribution.days, day)
        if index == len(distribution.days):
            return 1.0 if distribution.is_complete else 0.0
        if distribution.days[index] != day:
            return 0.0
        chance = distribution.chances[index]
        return chance / max(chance, 1 - distribution.cumulative[index])


def possible_bystanders(related: RelatedTrainings, main: IndexedTraining) -> list[IndexedTraining]:
    """The trainings that share no level, purse or teacher's roll with another."""
    if related.may_go_unpaid or any(each.slot.state == "pending" for each in related.trainings):
        return []
    raising = {cause for causes in related.raised_by.values() for cause in causes}
    classes = [(each.training.teacher, each.training.subject) for each in related.trainings]

    def is_apart(each: IndexedTraining) -> bool:
        teacher = each.training.teacher
        has_classmates = teacher is not None and classes.count((teacher, each.training.subject)) > 1
        return not (has_classmates or each in raising or related.raised_by[each])

    others = [each for each in related.trainings if each is not main and each.slot.state == "active"]
    return [each for each in others if is_apart(each) and not is_open_ended(each.slot)]
