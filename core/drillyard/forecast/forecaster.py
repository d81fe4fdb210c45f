"""Making forecasts, and keeping what a mere day does not change."""

from collections import OrderedDict
from collections.abc import Hashable
from decimal import Decimal
from typing import NamedTuple, TypeVar

from drillyard.campaign.lookup import CampaignLookup
from drillyard.base.stopping import stop_if_asked
from drillyard.forecast.cast import (
    LONGEST_FORECAST,
    Cast,
    CastSearch,
    Member,
    RestsOnHidden,
    Roles,
    TooManyPeople,
)
from drillyard.forecast.chain import Work
from drillyard.forecast.endings import Ending
from drillyard.forecast.forecast import Forecast, Purse, Spread
from drillyard.forecast.scene import Scene
from drillyard.forecast.sums import Spending
from drillyard.forecast.workings import UNKNOWN, Timing, Workings
from drillyard.rules.model import Training
from drillyard.rules.rolls import DueRoll
from drillyard.rules.world import World

T = TypeVar("T")

MOST_SCENES = 1_024
MOST_KEPT = 4_000  # Positions, of about a kilobyte each.
MOST_SCHEDULES = 2
NEVER_SHORT = Purse(0.0)


class Made(NamedTuple):
    """A forecast, with the rolls that were waiting when it was made."""

    forecast: Forecast
    waiting: tuple[DueRoll, ...]


def finish(work: Work[T]) -> T:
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
        self._world: World | None = None
        self._scenes: OrderedDict[Hashable, Workings] = OrderedDict()
        # By a schedule's identity, which changes with all that a forecast depends on but a waiting roll.
        self._schedules: dict[int, tuple[Roles, dict[Hashable, Made]]] = {}

    def of(self, campaign: CampaignLookup, training: Training) -> Work[Forecast]:
        """A training's forecast, as the campaign's actor may know it."""
        roles, made = self._roles(campaign)
        key = training.id, campaign.actor.is_gm, campaign.actor.also_sees, campaign.state.day
        waiting = campaign.state.waiting
        known = made.get(key)
        if known and known.waiting is waiting:
            return known.forecast
        forecast = yield from self._forecast(campaign, roles, training)
        made[key] = Made(forecast, waiting)
        return forecast

    def within(
        self, campaign: CampaignLookup, training: Training, days: int, budget: Decimal | None
    ) -> Work[Spending]:
        """How a training that has odds may end within so many days, having cost no more than a budget."""
        roles, _ = self._roles(campaign)
        lead = roles.member(roles.schedule[training.id])
        scene, _ = yield from self._timing(campaign, roles, lead)
        return (yield from self._workings(scene).within(scene, days, budget))

    def _forecast(self, campaign: CampaignLookup, roles: Roles, training: Training) -> Work[Forecast]:
        slot = roles.schedule[training.id]
        goal = slot.lesson.method.goal(slot.lesson)
        if slot.state == "paused":
            return Forecast(UNKNOWN, goal=goal, withheld="paused")
        if goal is None and training.days is None:
            return Forecast(UNKNOWN, withheld="open")
        lead = roles.member(slot)
        try:
            scene, timing = yield from self._timing(campaign, roles, lead)
            purse = yield from self._purse(campaign, roles, lead, timing)
        except RestsOnHidden as hidden:
            return Forecast(UNKNOWN, goal=goal, withheld=hidden.who)
        except TooManyPeople:
            return Forecast(Spread({}, {Ending("depends", obstacle=slot.obstacle): 1.0}), goal=goal)

        rollers = timing.spread.rollers
        may_be_late = _may_wait(campaign, rollers)
        if purse and _may_wait(campaign, purse.rollers):
            purse = purse._replace(ends_in=None)
            may_be_late = True
        return Forecast(
            timing.spread,
            timing.days,
            float(timing.cost),
            goal,
            purse,
            waits=slot.state == "waiting",
            may_be_late=may_be_late,
            other_rollers=tuple(sorted(rollers - {scene.student.id})),
        )

    def _timing(self, campaign: CampaignLookup, roles: Roles, lead: Member) -> Work[tuple[Scene, Timing]]:
        """Purses multiply the positions, so they are followed only if one of them might not last."""
        cast = CastSearch(campaign, roles, lead, unpaid="none").cast()
        scene = Scene(campaign, roles, cast)
        payers = [each.lesson.student for each in cast.members if each is not lead and each.highest_fee]
        if all(roles.can_always_pay(payer, 1) for payer in payers):
            timing = yield from self._workings(scene).timing(scene)
            # What is stuck while everyone pays may go on when someone cannot, however late.
            stuck = any(ending.kind == "stuck" for ending in timing.spread.endings)
            days = LONGEST_FORECAST if stuck else timing.days + timing.spread.counted
            if all(roles.can_always_pay(payer, days) for payer in payers):
                return scene, timing
        scene = Scene(campaign, roles, CastSearch(campaign, roles, lead, unpaid="others").cast())
        return scene, (yield from self._workings(scene).timing(scene))

    def _purse(
        self, campaign: CampaignLookup, roles: Roles, lead: Member, timing: Timing
    ) -> Work[Purse | None]:
        student = lead.lesson.student
        spread = timing.spread
        if student.money is None or not spread.days:
            return None
        if not lead.highest_fee:
            return NEVER_SHORT
        if roles.can_always_pay(student, timing.days + spread.counted):
            return Purse(0.0, spread.complete)
        try:
            cast = CastSearch(campaign, roles, lead, unpaid="all").cast()
        except TooManyPeople:
            return Purse(0.0, complete=False)
        if _only_the_lead_pays(cast):
            # No other training feels this purse, so the positions can do without it.
            others = [member for member in cast.may_go_unpaid if member is not lead]
            scene = Scene(campaign, roles, cast._replace(may_go_unpaid=others))
            return (yield from self._workings(scene).purse(scene, student.money))
        scene = Scene(campaign, roles, cast)
        return (yield from self._workings(scene).purse(scene, None))

    def _roles(self, campaign: CampaignLookup) -> tuple[Roles, dict[Hashable, Made]]:
        schedule = campaign.schedule
        if id(schedule) not in self._schedules:
            if len(self._schedules) == MOST_SCHEDULES:
                del self._schedules[next(iter(self._schedules))]
            self._schedules[id(schedule)] = Roles(schedule), {}
        return self._schedules[id(schedule)]

    def _workings(self, scene: Scene) -> Workings:
        world = scene.world
        known = self._world
        if world is not known:
            if not known or (known.house_rules, known.definitions) != (world.house_rules, world.definitions):
                self._scenes.clear()
            self._world = world
        terms = scene.terms()
        sheets = scene.sheets()
        workings = self._scenes.get(terms)
        if workings is None or workings.sheets != sheets:
            workings = self._scenes[terms] = Workings(sheets, self._make_room)
        self._scenes.move_to_end(terms)
        if len(self._scenes) > MOST_SCENES:
            self._scenes.popitem(last=False)
        return workings

    def _make_room(self) -> None:
        """Before a new sum, drop what was asked for longest ago. Results are small, so chains go first."""
        excess = sum([workings.size for workings in self._scenes.values()]) - MOST_KEPT
        for workings in self._scenes.values():
            if excess <= 0:
                return
            excess -= workings.drop_chain()
        while excess > 0:
            _, dropped = self._scenes.popitem(last=False)
            excess -= dropped.size


def _only_the_lead_pays(cast: Cast) -> bool:
    """Whether the lead's student pays for no other training."""
    student = cast.lead.training.student
    return all(each is cast.lead or each.training.student != student for each in cast.may_go_unpaid)


def _may_wait(campaign: CampaignLookup, rollers: frozenset[str]) -> bool:
    """Whether a roll by any of these people waits for a player, or will."""
    state = campaign.state
    if any(roll.roller in rollers for roll in state.waiting):
        return True
    return any(state.characters[roller].dice != "auto" for roller in rollers)
