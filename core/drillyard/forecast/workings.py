"""Working out one scene's days and purse, and keeping the results for as long as mere days pass."""

from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from math import fsum
from typing import NamedTuple

from drillyard.forecast.chain import Chain, Work
from drillyard.forecast.endings import UNCOUNTED, Ending
from drillyard.forecast.forecast import IMPOSSIBLE, Purse, Spread
from drillyard.forecast.legs import Leg, Payment, first_leg, leg_from
from drillyard.forecast.outcomes import outcomes
from drillyard.forecast.purses import days_until_turn
from drillyard.forecast.scene import Scene
from drillyard.forecast.sums import Shortfall, Spending, sum_days, sum_money
from drillyard.rules.model import ZERO, Character
from drillyard.base.value_types import MOST_DAYS

DAYS_A_POSITION = 40  # A spread of so many days takes as much room.
MOST_CERTAIN_LEGS = 5_000
MOST_CERTAIN_LESSONS = 20_000  # Legs times the size of the cast.
MOST_LEGS_KEPT = 50  # Of one sum. Only the first are soon come to again.
UNKNOWN = Spread({}, {UNCOUNTED: 1.0})


class Timing(NamedTuple):
    """A spread, with the days and fees until its dice begin."""

    spread: Spread
    days: int
    cost: Decimal


class CertainLegs:
    """The legs up to the first roll, or the end. Tomorrow's forecast starts on one of them."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.reached_limit = False

    def __iter__(self) -> Iterator[Leg]:
        scene = self.scene
        leg = first_leg(scene)
        days = 0
        for _ in range(min(MOST_CERTAIN_LEGS, MOST_CERTAIN_LESSONS // len(scene.cast))):
            yield leg
            days += leg.days
            if days > MOST_DAYS:
                break
            if any(leg.rolls):
                return
            place, _certain = next(outcomes(scene, leg))
            if isinstance(place, Ending):
                return
            leg = leg_from(scene, place)
        self.reached_limit = True


class Workings:
    """All that has been worked out for one scene."""

    def __init__(self, sheets: list[Character], make_room: Callable[[], None]) -> None:
        """`make_room` is called before each new sum."""
        self.sheets = sheets
        self.make_room = make_room
        self.chain = Chain()
        # Both are filed by a certain leg, and counted from its end.
        self.timings: dict[Hashable, Timing] = {}
        self.purses: dict[tuple[Hashable, Decimal], Purse] = {}
        self.days_kept = 0

    @property
    def size(self) -> int:
        """In positions."""
        results = len(self.timings) + len(self.purses)
        return len(self.chain.nodes) + results + self.days_kept // DAYS_A_POSITION

    def drop_chain(self) -> int:
        """Keep only the results, and return the room that this frees. A sum under way keeps its own chain."""
        freed = len(self.chain.nodes)
        self.chain = Chain()
        return freed

    def timing(self, scene: Scene) -> Work[Timing]:
        """When the lead ends, and at what cost."""
        passed = []
        days = 0
        cost = ZERO
        legs = CertainLegs(scene)
        for leg in legs:
            days += leg.days
            cost += leg.days * leg.payment.fee
            key = leg.key()
            if known := self.timings.get(key):
                spread = known.spread
                days += known.days
                cost += known.cost
                break
            passed.append((key, days, cost))
            yield
        else:
            self.make_room()
            if legs.reached_limit:
                spread = _beyond_the_limit(scene, leg)
            else:
                chain = self.chain
                start = yield from chain.rolls_of(scene, leg)
                spread = yield from sum_days(scene, chain, start)
            self.days_kept += len(spread.days)
        for key, days_then, cost_then in passed[:MOST_LEGS_KEPT]:
            self.timings[key] = Timing(spread, days - days_then, cost - cost_then)
        return Timing(spread, days, cost)

    def purse(self, scene: Scene, money: Decimal | None) -> Work[Purse]:
        """Whether the lead stalls for money.

        `money` is its student's, if that pays for nothing else. It is None if the scene follows the purse.
        """
        pay = _pay_in_the_scene if money is None else _pay_from_the_purse
        amount = money or ZERO
        passed = []
        days = 0
        legs = CertainLegs(scene)
        for leg in legs:
            left = pay(amount, leg.days, leg.payment)
            if isinstance(left, Shortfall):
                purse = Purse(1.0, ends_in=days + left.days_paid)
                break
            amount = left
            days += leg.days
            key = leg.key(), amount
            if known := self.purses.get(key):
                purse = known.later_by(days)
                break
            passed.append((key, days))
            yield
        else:
            self.make_room()
            if legs.reached_limit:
                purse = Purse(0.0, complete=False)
            else:
                chain = self.chain
                start = yield from chain.rolls_of(scene, leg)
                spending = yield from sum_money(scene, chain, start, amount, pay)
                purse = _purse_from(spending).later_by(days)
        for key, days_then in passed[:MOST_LEGS_KEPT]:
            self.purses[key] = purse.later_by(-days_then)
        return purse

    def within(self, scene: Scene, days: int, budget: Decimal | None) -> Work[Spending]:
        """How the lead may end within so many days, having cost no more than a budget."""

        def pay(left: Decimal, days: int, payment: Payment) -> Decimal | Shortfall:
            if budget is None:
                return left
            cost = days * payment.fee
            return left - cost if cost <= left else Shortfall(int(left // payment.fee))

        leg = first_leg(scene)
        left = pay(budget or ZERO, leg.days, leg.payment)
        if isinstance(left, Shortfall):
            return Spending({left.days_paid: 1.0}, {}, complete=True)
        chain = self.chain
        start = yield from chain.rolls_of(scene, leg)
        return (yield from sum_money(scene, chain, start, left, pay, days - leg.days))


def _beyond_the_limit(scene: Scene, last: Leg) -> Spread:
    """A lead that still waits for someone else's training depends on that person."""
    obstacle = last.lead.obstacle if last.lead else None
    if obstacle:
        for slot in scene.cast:
            training = slot.lesson.training
            if training.id == obstacle.behind and training.student != scene.student.id:
                return Spread({}, {Ending("depends", obstacle=obstacle, on=training.student): 1.0})
    return UNKNOWN


def _pay_in_the_scene(amount: Decimal, days: int, payment: Payment) -> Decimal | Shortfall:
    return Shortfall(0) if payment.short else amount


def _pay_from_the_purse(purse: Decimal, days: int, payment: Payment) -> Decimal | Shortfall:
    change = payment.money.change
    if payment.fee:
        spare = purse + payment.money.income - payment.fee
        days_covered = 0 if spare < 0 else days_until_turn(spare, change)
        if days_covered is not None and days_covered < days:
            return Shortfall(days_covered)
    return purse + days * change


def _purse_from(spending: Spending) -> Purse:
    runs_out = min(1.0, fsum(spending.short.values()))
    on_one_day = len(spending.short) == 1 and runs_out > 1 - IMPOSSIBLE
    ends_in = min(spending.short) if on_one_day else None
    return Purse(runs_out, spending.complete, ends_in, spending.rollers)
