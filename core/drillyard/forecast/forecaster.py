"""Making forecasts, and keeping what a mere day does not change."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from decimal import Decimal
from typing import TypeVar

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.schedule import Slot
from drillyard.campaign.stopping import stop_if_asked
from drillyard.forecast.cast import Roles, charges
from drillyard.forecast.chain import Chain, Work
from drillyard.forecast.forecast import Forecast, Purse, Spread
from drillyard.forecast.legs import UNCOUNTED, Ending, Leg, Money, first_leg, leg_from, outcomes
from drillyard.forecast.scene import Scene
from drillyard.forecast.sums import Spending, sum_days, sum_money
from drillyard.rules.model import Character, Training
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import MOST_DAYS
from drillyard.rules.world import World

T = TypeVar("T")

MOST_SCENES = 512
MOST_KEPT = 4_000  # Positions, of about a kilobyte each.
DAYS_A_POSITION = 40  # A spread of so many days takes as much room.
MOST_SCHEDULES = 2
MOST_CERTAIN_LEGS = 5_000
UNKNOWN = Spread({}, {UNCOUNTED: 1.0})
NEVER_SHORT = Purse(0.0)

Made = dict[Hashable, tuple[tuple[DueRoll, ...], Forecast]]  # With the rolls that were waiting.


def finish(work: Work[T]) -> T:
    """Do all the slices at once."""
    try:
        while True:
            stop_if_asked()
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result


class Workings:
    """All that has been worked out for one scene."""

    def __init__(self, sheets: list[Character]) -> None:
        self.sheets = sheets
        self.chain = Chain()
        self.ahead: dict[Hashable, tuple[Spread, int, Decimal]] = {}  # With the days and fees until it.
        self.purses: dict[tuple[Hashable, Decimal], Purse] = {}
        self.days_kept = 0

    @property
    def size(self) -> int:
        return len(self.chain.nodes) + len(self.ahead) + len(self.purses) + self.days_kept // DAYS_A_POSITION


class Forecaster:
    """A bounded cache, for one thread."""

    def __init__(self) -> None:
        self._world: World | None = None
        self._scenes: OrderedDict[Hashable, Workings] = OrderedDict()
        # By a schedule's identity, which changes with all that a forecast depends on but a waiting roll.
        self._schedules: dict[int, tuple[Roles, Made]] = {}

    def of(self, campaign: Campaign, training: Training) -> Work[Forecast]:
        roles, made = self._roles(campaign)
        key = training.id, campaign.actor.is_gm, campaign.state.day
        waiting, forecast = made.get(key, (None, None))
        if forecast is None or waiting is not campaign.state.waiting:
            waiting = campaign.state.waiting
            forecast = yield from self._forecast(campaign, roles, training)
            made[key] = waiting, forecast
        return forecast

    def within(
        self, campaign: Campaign, training: Training, days: int, budget: Decimal | None
    ) -> Work[Spending]:
        """How it may end within so many days, having cost no more than a budget."""
        roles, _ = self._roles(campaign)
        scene = Scene(campaign, roles, training, roles.cast([roles.schedule[training.id]]))
        chain, leg = self._workings(scene).chain, first_leg(scene)

        def pay(left: Decimal, days: int, money: Money) -> Decimal | None:
            if budget is None:
                return left
            cost = days * money.fee
            return left - cost if cost <= left else None

        if (left := pay(budget or Decimal(0), leg.days, leg.money)) is None:
            return Spending(1.0, {}, complete=True)
        start = yield from chain.edges(scene, leg)
        return (yield from sum_money(scene, chain, start, left, pay, days - leg.days))

    def _forecast(self, campaign: Campaign, roles: Roles, training: Training) -> Work[Forecast]:
        slot = roles.schedule[training.id]
        goal, cast = slot.lesson.method.goal(slot.lesson), roles.cast([slot])
        if slot.state == "paused":
            return Forecast(UNKNOWN, goal=goal, withheld="paused")
        if goal is None and training.days is None:
            return Forecast(UNKNOWN, withheld="open")
        if not _sees_teachers(campaign, cast):
            return Forecast(UNKNOWN, goal=goal, withheld="hidden")
        scene = Scene(campaign, roles, training, cast)
        workings, leg = self._workings(scene), first_leg(scene)
        spread, days, cost = yield from self._spread(scene, workings, leg)
        purse, money = None, scene.student.money
        if money is not None and spread.days:
            paid_for = [each for each in roles.learning(scene.student) if charges(each)]
            if not paid_for:
                purse = NEVER_SHORT
            else:
                wider = roles.cast([slot, *(each for each in paid_for if each is not slot)])
                if _sees_teachers(campaign, wider):
                    if len(wider) > len(cast):
                        scene = Scene(campaign, roles, training, wider)
                        workings, leg = self._workings(scene), first_leg(scene)
                    purse = yield from self._purse(scene, workings, leg, money)
        return Forecast(spread, days, float(cost), goal, purse, waits=slot.state == "waiting")

    def _spread(self, scene: Scene, workings: Workings, first: Leg) -> Work[tuple[Spread, int, Decimal]]:
        passed, days, cost = [], 0, Decimal(0)
        for leg in _certain_legs(scene, first):
            days, cost = days + leg.days, cost + leg.days * leg.money.fee
            key = leg.key()
            if known := workings.ahead.get(key):
                spread, days, cost = known[0], days + known[1], cost + known[2]
                break
            passed.append((key, days, cost))
            yield
        else:
            self._make_room()
            start = yield from workings.chain.edges(scene, leg)
            too_far = days > MOST_DAYS or len(passed) == MOST_CERTAIN_LEGS
            spread = UNKNOWN if too_far else (yield from sum_days(scene, workings.chain, start))
            workings.days_kept += len(spread.days)
        for key, days_then, cost_then in passed:
            workings.ahead[key] = spread, days - days_then, cost - cost_then
        return spread, days, cost

    def _purse(self, scene: Scene, workings: Workings, first: Leg, money: Decimal) -> Work[Purse]:
        def pay(purse: Decimal, days: int, money: Money) -> Decimal | None:
            # Fees from his own students come in after he has paid.
            change = money.income - money.all_fees + scene.earnings
            lowest = purse + min(change, days * change) - scene.earnings
            return None if money.all_fees and lowest < 0 else purse + days * change

        passed = []
        for leg in _certain_legs(scene, first):
            if (left := pay(money, leg.days, leg.money)) is None:
                purse = Purse(1.0)
                break
            money, key = left, (leg.key(), left)
            if known := workings.purses.get(key):
                purse = known
                break
            passed.append(key)
            yield
        else:
            self._make_room()
            start = yield from workings.chain.edges(scene, leg)
            spending = yield from sum_money(scene, workings.chain, start, money, pay)
            purse = Purse(min(1.0, spending.short), spending.complete)
        workings.purses |= dict.fromkeys(passed, purse)
        return purse

    def _roles(self, campaign: Campaign) -> tuple[Roles, Made]:
        schedule = campaign.schedule
        if id(schedule) not in self._schedules:
            if len(self._schedules) == MOST_SCHEDULES:
                del self._schedules[next(iter(self._schedules))]
            self._schedules[id(schedule)] = Roles(schedule), {}
        return self._schedules[id(schedule)]

    def _workings(self, scene: Scene) -> Workings:
        world, known = scene.world, self._world
        if world is not known:
            if not known or (known.house_rules, known.definitions) != (world.house_rules, world.definitions):
                self._scenes.clear()
            self._world = world
        terms, sheets = scene.terms(), scene.sheets()
        workings = self._scenes.get(terms)
        if workings is None or workings.sheets != sheets:
            workings = self._scenes[terms] = Workings(sheets)
        self._scenes.move_to_end(terms)
        if len(self._scenes) > MOST_SCENES:
            self._scenes.popitem(last=False)
        return workings

    def _make_room(self) -> None:
        """Before a new sum, drop the scenes that were asked for longest ago."""
        excess = sum([workings.size for workings in self._scenes.values()]) - MOST_KEPT
        while excess > 0:
            excess -= self._scenes.popitem(last=False)[1].size


def _sees_teachers(campaign: Campaign, cast: list[Slot]) -> bool:
    return all(campaign.sees(slot.lesson.teacher.id) for slot in cast if slot.lesson.teacher)


def _certain_legs(scene: Scene, leg: Leg) -> Iterator[Leg]:
    """The legs up to the first roll, or the end. Tomorrow's forecast starts on one of them."""
    days = 0
    for _ in range(MOST_CERTAIN_LEGS):
        yield leg
        days += leg.days
        if any(leg.rolls) or days > MOST_DAYS:
            return
        place, _certain = next(outcomes(scene, leg))
        if isinstance(place, Ending):
            return
        leg = leg_from(scene, place)
