"""Carrying the chances through a chain, day by day."""

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from heapq import heappop, heappush
from typing import NamedTuple

from drillyard.forecast.chain import Chain, Node, Work
from drillyard.forecast.endings import UNCOUNTED, Ending
from drillyard.forecast.forecast import IMPOSSIBLE, Spread
from drillyard.forecast.legs import Payment
from drillyard.forecast.scene import Scene
from drillyard.base.value_types import MOST_DAYS

NEGLIGIBLE = 1e-10  # A sum ends when less chance than this is still under way.
# A step carries one chance along one edge. Other work is counted as the steps that take as long.
MOST_STEPS = 10_000_000
STEPS_A_SLICE = 3_000
STEPS_A_VISIT = 4
STEPS_A_LESSON = 800
STEPS_AN_OUTCOME = 80
MONEY_STEP = 3


class Shortfall(NamedTuple):
    """An amount does not last through a leg."""

    days_paid: int


# What is left of an amount after so many days of a payment.
Pay = Callable[[Decimal, int, Payment], Decimal | Shortfall]


class Effort:
    """The work of one sum. What earlier sums left in the chain is counted too, so the answer is the same."""

    def __init__(self, scene: Scene, chain: Chain, start: Node) -> None:
        self.scene = scene
        self.chain = chain
        self.seen: set[Node] = set()
        self.rollers = set(start.rollers)

    def meet(self, node: Node) -> Work[int]:
        """Play out a node that this sum has not come to before, and return the steps that this is worth."""
        if not node.edges:
            yield from self.chain.play_out(self.scene, node)
        self.seen.add(node)
        self.rollers |= node.rollers
        lessons = len(self.scene.cast)
        outcomes = lessons * node.outcomes if self.scene.has_other_students else len(node.edges)
        return STEPS_A_LESSON * lessons + STEPS_AN_OUTCOME * outcomes


def sum_days(scene: Scene, chain: Chain, start: Node) -> Work[Spread]:
    """The chance of finishing on each day after the rolls of `start`."""
    # The real part of a mass is its chance, and the imaginary part that chance times the fees paid so far.
    masses: dict[int, dict[Node, complex]] = {0: dict(start.edges)}
    days = [0]  # A heap of the keys of `masses`.
    finish = defaultdict[int, float](float)
    endings = defaultdict[Ending, float](float)
    effort = Effort(scene, chain, start)
    seen = effort.seen
    steps = 0
    pause = STEPS_A_SLICE
    under_way = 1.0
    cost = 0.0
    day = 0
    while days and under_way >= NEGLIGIBLE and steps < MOST_STEPS and days[0] <= MOST_DAYS:
        day = heappop(days)
        for node, mass in masses.pop(day).items():
            if ending := node.ending or (UNCOUNTED if steps >= MOST_STEPS else None):
                under_way -= mass.real
                endings[ending] += mass.real
                if ending.kind == "finished" and mass.real:
                    finish[day] += mass.real
                    cost += mass.imag
                continue
            if node not in seen:
                steps += yield from effort.meet(node)
            if node.cost:
                mass += 1j * node.cost * mass.real
            arrival = day + node.days
            if (later := masses.get(arrival)) is None:
                later = masses[arrival] = defaultdict(float)
                heappush(days, arrival)
            for target, chance in node.edges:
                later[target] += mass * chance
            steps += len(node.edges) + STEPS_A_VISIT
            if steps >= pause:
                pause = steps + STEPS_A_SLICE
                yield
    if days:
        endings[UNCOUNTED] += max(0.0, under_way)
    others = effort.rollers - {scene.student.id}
    if others and endings.get(UNCOUNTED, 0.0) > IMPOSSIBLE:
        endings[Ending("depends", on=min(others))] = endings.pop(UNCOUNTED)
    yield
    return Spread(finish, endings, cost, day, frozenset(effort.rollers))


class Spending(NamedTuple):
    """How an amount lasts."""

    short: dict[int, float]  # The chance that it ends, by the days that it has paid for.
    endings: dict[Ending, float]  # Those that it lasts to.
    complete: bool
    rollers: frozenset[str] = frozenset()


def sum_money(
    scene: Scene, chain: Chain, start: Node, amount: Decimal, pay: Pay, last_day: int = MOST_DAYS
) -> Work[Spending]:
    """Spend an amount along every way that the dice can fall, after the rolls of `start`."""
    masses = {0: {(node, amount): chance for node, chance in start.edges}}
    days = [0]  # A heap of the keys of `masses`.
    short = defaultdict[int, float](float)
    endings = defaultdict[Ending, float](float)
    effort = Effort(scene, chain, start)
    steps = 0
    pause = STEPS_A_SLICE
    under_way = 1.0
    while days and under_way >= NEGLIGIBLE and days[0] <= last_day:
        day = heappop(days)
        for (node, amount), mass in masses.pop(day).items():
            if steps >= MOST_STEPS:
                return Spending(short, endings, complete=False, rollers=frozenset(effort.rollers))
            if node.ending:
                under_way -= mass
                endings[node.ending] += mass
                continue
            if node not in effort.seen:
                steps += yield from effort.meet(node)
            left = pay(amount, node.days, node.payment)
            if isinstance(left, Shortfall):
                under_way -= mass
                short[day + left.days_paid] += mass
                continue
            arrival = day + node.days
            if (later := masses.get(arrival)) is None:
                later = masses[arrival] = defaultdict(float)
                heappush(days, arrival)
            for target, chance in node.edges:
                later[target, left] += mass * chance
            steps += MONEY_STEP * (len(node.edges) + STEPS_A_VISIT)
            if steps >= pause:
                pause = steps + STEPS_A_SLICE
                yield
    ran_to_horizon = bool(days) and under_way >= NEGLIGIBLE and last_day == MOST_DAYS
    complete = UNCOUNTED not in endings and not ran_to_horizon
    return Spending(short, endings, complete, frozenset(effort.rollers))
