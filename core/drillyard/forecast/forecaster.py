"""Making a training's forecast: choosing the subproblems to solve, and putting their answers together."""

from collections.abc import Hashable
from decimal import Decimal
from functools import partial
from typing import NamedTuple, TypeVar

from drillyard.base.stopping import stop_if_asked
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.state import State
from drillyard.forecast.conclusions import Conclusion
from drillyard.forecast.forecast import FinishDistribution, Forecast, PurseRisk
from drillyard.forecast.related_trainings import (
    LONGEST_FORECAST,
    RelatedSearch,
    RelatedTrainings,
    RestsOnHidden,
    TooManyStudents,
)
from drillyard.forecast.schedule_index import ScheduleIndex
from drillyard.forecast.slices import Sliced
from drillyard.forecast.solver import Timing
from drillyard.forecast.solver_cache import SolverCache
from drillyard.forecast.subproblem import Subproblem
from drillyard.forecast.sums import Spending
from drillyard.rules.trainings import Training

T = TypeVar("T")

MOST_SCHEDULES = 2  # The campaign's own, and that of a preview or a plan.
NEVER_SHORT = PurseRisk(0.0)


class KnownSchedule(NamedTuple):
    """One schedule, with the forecasts that were made from it, by training and audience."""

    by_person: ScheduleIndex
    forecasts: dict[Hashable, Forecast]


class Solved(NamedTuple):
    """The timing of the main training, and the subproblem that sufficed for it."""

    subproblem: Subproblem
    timing: Timing


def finish(work: Sliced[T]) -> T:
    """Do all the slices at once."""
    try:
        while True:
            stop_if_asked()
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result


class Forecaster:
    """Makes forecasts in slices, with a bounded cache. It is for one thread."""

    def __init__(self) -> None:
        self._solvers = SolverCache()
        self._schedules: dict[int, KnownSchedule] = {}  # By identity, which changes with the state.

    def of(self, lookup: CampaignLookup, training: Training) -> Sliced[Forecast]:
        """A training's forecast, as the lookup's actor may know it."""
        index, forecasts = self._known_schedule(lookup)
        key = training.id, lookup.actor.is_gm, lookup.actor.also_sees
        if key not in forecasts:
            forecasts[key] = yield from self._forecast(lookup, index, training)
        return forecasts[key]

    def within(
        self, lookup: CampaignLookup, training: Training, days: int, budget: Decimal | None
    ) -> Sliced[Spending]:
        """How a training that has odds may end within so many days, having cost no more than a budget."""
        index = self._known_schedule(lookup).by_person
        search = RelatedSearch(lookup, index, index.indexed(index.schedule[training.id]))
        subproblem, _ = yield from self._timing(search)
        return (yield from self._solvers.solver_for(subproblem).within(subproblem, days, budget))

    def _known_schedule(self, lookup: CampaignLookup) -> KnownSchedule:
        schedule = lookup.schedule
        if id(schedule) not in self._schedules:
            if len(self._schedules) == MOST_SCHEDULES:
                oldest = next(iter(self._schedules))
                del self._schedules[oldest]
            self._schedules[id(schedule)] = KnownSchedule(ScheduleIndex(schedule), {})
        return self._schedules[id(schedule)]

    def _forecast(self, lookup: CampaignLookup, index: ScheduleIndex, training: Training) -> Sliced[Forecast]:
        slot = index.schedule[training.id]
        lesson = slot.lesson
        goal = slot.method.goal(lesson)
        is_work = lesson.subject.kind == "work"
        forecast_with = partial(Forecast, student=training.student, goal=goal, is_work=is_work)
        if slot.state == "paused":
            return forecast_with(withheld="paused")
        if goal is None and training.days is None and not slot.method.may_end_itself(lesson):
            return forecast_with(withheld="open")

        search = RelatedSearch(lookup, index, index.indexed(slot))
        try:
            _, timing = yield from self._timing(search)
            purse = yield from self._purse_risk(search, timing)
        except RestsOnHidden as hidden:
            return forecast_with(withheld=hidden.who)
        except TooManyStudents:
            depends = Conclusion("depends", obstacle=slot.obstacle)
            return forecast_with(distribution=FinishDistribution({}, {depends: 1.0}))

        rollers = timing.distribution.rollers
        may_be_late = _may_wait(lookup.state, rollers)
        if purse and _may_wait(lookup.state, purse.rollers):
            purse = purse._replace(ends_in=None)
            may_be_late = True
        return forecast_with(
            distribution=timing.distribution,
            days_before_dice=timing.days,
            cost_before_dice=float(timing.cost),
            purse=purse,
            waits=slot.state == "waiting",
            may_be_late=may_be_late,
            other_rollers=tuple(sorted(rollers - {training.student})),
        )

    def _timing(self, search: RelatedSearch) -> Sliced[Solved]:
        """Purses multiply the snapshots, so they are followed only if one of them might not last."""
        related = search.find(unpaid="none")
        others = [each for each in related.trainings if each is not related.main]
        with_fees = [each for each in others if each.highest_fee]

        def all_can_pay(days: int) -> bool:
            return all(search.is_always_paid(each, days) for each in with_fees)

        if all_can_pay(1):
            solved = yield from self._solve(search, related)
            # What is stuck while everyone pays may go on when someone cannot, however late.
            may_get_stuck = solved.timing.distribution.likeliest("stuck") is not None
            if all_can_pay(LONGEST_FORECAST if may_get_stuck else solved.timing.counted_days):
                return solved
        return (yield from self._solve(search, search.find(unpaid="others")))

    def _solve(self, search: RelatedSearch, related: RelatedTrainings) -> Sliced[Solved]:
        subproblem = Subproblem(search.lookup, search.index, related)
        timing = yield from self._solvers.solver_for(subproblem).timing(subproblem)
        return Solved(subproblem, timing)

    def _purse_risk(self, search: RelatedSearch, timing: Timing) -> Sliced[PurseRisk | None]:
        main = search.main
        student = main.lesson.student
        has_no_purse = student.money is None and not main.training.from_fund
        if has_no_purse or not timing.distribution.days:
            return None
        if not main.highest_fee:
            return NEVER_SHORT
        if search.is_always_paid(main, timing.counted_days):
            return PurseRisk(0.0, timing.distribution.is_complete)
        try:
            related = search.find(unpaid="all")
        except TooManyStudents:
            return PurseRisk(0.0, is_complete=False)
        money = None
        if _has_the_purse_to_itself(related):
            # No other training feels this purse, so the snapshots can do without it.
            money = student.money
            related = related._replace(
                may_go_unpaid=[each for each in related.may_go_unpaid if each is not main]
            )
        subproblem = Subproblem(search.lookup, search.index, related)
        return (yield from self._solvers.solver_for(subproblem).purse_risk(subproblem, money))


def _has_the_purse_to_itself(related: RelatedTrainings) -> bool:
    """Whether the main training's student pays no other fee, and no rule or payday moves their money."""
    main = related.main
    if main.training.from_fund or main.lesson.student.has_paydays:
        return False
    own = [each for each in related.trainings if each.training.student == main.training.student]
    pays_another_fee = any(each is not main and each in related.may_go_unpaid for each in own)
    return not pays_another_fee and not any(each.moves_money for each in own)


def _may_wait(state: State, rollers: frozenset[str]) -> bool:
    """Whether a roll by any of these people waits for a player, or will."""
    if any(roll.roller in rollers for roll in state.waiting.values()):
        return True
    return any(state.characters[roller].dice != "auto" for roller in rollers)
