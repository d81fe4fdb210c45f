"""Carrying the chances through a chain, day by day."""

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from heapq import heappop, heappush
from typing import NamedTuple

from drillyard.forecast.chain import Chain, Node, Work
from drillyard.forecast.forecast import Spread
from drillyard.forecast.legs import UNCOUNTED, Ending, Money
from drillyard.forecast.scene import Scene
from drillyard.rules.values import MOST_DAYS

NEGLIGIBLE = 1e-10  # A sum ends when less chance than this is still under way.
# A step carries one chance along one edge. Other work is counted as the steps that take as long.
MOST_STEPS = 10_000_000
STEPS_A_SLICE = 3_000
STEPS_A_VISIT = 4
STEPS_A_LESSON = 800
STEPS_AN_OUTCOME = 80
MONEY_STEP = 3

Edges = list[tuple[Node, float]]
# What is left of an amount after some days, or None if it does not last.
Payment = Callable[[Decimal, int, Money], Decimal | None]


class Effort:
    """The work of one sum. What earlier sums left in the chain is counted too, so the answer is the same."""

    def __init__(self, scene: Scene, chain: Chain) -> None:
        self.scene, self.chain = scene, chain
        self.seen: set[Node] = set()

    def meet(self, node: Node) -> Work[int]:
        if not node.edges:
            yield from self.chain.play_out(self.scene, node)
        self.seen.add(node)
        lessons = len(self.scene.cast) + len(self.scene.bystanders)
        return STEPS_A_LESSON * lessons + STEPS_AN_OUTCOME * len(node.edges)


def sum_days(scene: Scene, chain: Chain, start: Edges) -> Work[Spread]:
    # The real part of a mass is its chance, and the imaginary part that chance times the fees paid so far.
    masses: dict[int, dict[Node, complex]] = {0: dict(start)}
    days, effort, steps, pause = [0], Effort(scene, chain), 0, STEPS_A_SLICE
    finish, endings = defaultdict[int, float](float), defaultdict[Ending, float](float)
    seen, under_way, cost, counted = effort.seen, 1.0, 0.0, 0
    while days and under_way >= NEGLIGIBLE and steps < MOST_STEPS and days[0] <= MOST_DAYS:
        counted = day = heappop(days)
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
            if (later := masses.get(arrival := day + node.days)) is None:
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
    yield
    return Spread(finish, endings, cost, counted)


class Spending(NamedTuple):
    short: float  # The chance that the money does not last.
    endings: dict[Ending, float]  # Those that it lasts to.
    complete: bool


def sum_money(
    scene: Scene, chain: Chain, start: Edges, amount: Decimal, pay: Payment, last_day: int = MOST_DAYS
) -> Work[Spending]:
    masses = {0: {(node, amount): chance for node, chance in start}}
    days, effort, steps, pause = [0], Effort(scene, chain), 0, STEPS_A_SLICE
    endings, under_way, short = defaultdict[Ending, float](float), 1.0, 0.0
    while days and under_way >= NEGLIGIBLE and days[0] <= last_day:
        day = heappop(days)
        for (node, amount), mass in masses.pop(day).items():
            if steps >= MOST_STEPS:
                return Spending(short, endings, complete=False)
            if node.ending:
                under_way -= mass
                endings[node.ending] += mass
                continue
            if node not in effort.seen:
                steps += yield from effort.meet(node)
            if (left := pay(amount, node.days, node.money)) is None:
                under_way, short = under_way - mass, short + mass
                continue
            if (later := masses.get(arrival := day + node.days)) is None:
                later = masses[arrival] = defaultdict(float)
                heappush(days, arrival)
            for target, chance in node.edges:
                later[target, left] += mass * chance
            steps += MONEY_STEP * (len(node.edges) + STEPS_A_VISIT)
            if steps >= pause:
                pause = steps + STEPS_A_SLICE
                yield
    ran_to_horizon = bool(days) and under_way >= NEGLIGIBLE and last_day == MOST_DAYS
    return Spending(short, endings, UNCOUNTED not in endings and not ran_to_horizon)
