"""The positions of a scene, each played out once, with the chances that lead from one to the next."""

from collections.abc import Generator, Hashable
from typing import TypeVar

from drillyard.forecast.legs import Ending, Leg, Money, ending_of, leg_from, outcomes
from drillyard.forecast.scene import Position, Scene

T = TypeVar("T")
Work = Generator[None, None, T]  # Yields after each slice of work, and is cancelled by being dropped.

OUTCOMES_A_SLICE = 24


class Node:
    __slots__ = ("cost", "days", "edges", "ending", "money", "position")

    def __init__(self, place: Position | Ending) -> None:
        self.ending = place if isinstance(place, Ending) else None
        self.position: Position | None = None if isinstance(place, Ending) else place
        self.days = 0
        self.money = Money()
        self.cost = 0.0
        self.edges: list[tuple[Node, float]] = []  # Empty until it has been played out.


class Chain:
    def __init__(self) -> None:
        self.nodes: dict[Hashable, Node] = {}

    def node(self, place: Position | Ending) -> Node:
        key = place if isinstance(place, Ending) else place.key()
        return self.nodes.get(key) or self.nodes.setdefault(key, Node(place))

    def edges(self, scene: Scene, leg: Leg) -> Work[list[tuple[Node, float]]]:
        chances: dict[Node, float] = {}
        for number, (place, chance) in enumerate(outcomes(scene, leg), 1):
            node = self.node(place)
            chances[node] = chances.get(node, 0.0) + chance
            if not number % OUTCOMES_A_SLICE:
                yield
        yield
        return list(chances.items())

    def play_out(self, scene: Scene, node: Node) -> Work[None]:
        assert node.position
        leg = leg_from(scene, node.position)
        edges = yield from self.edges(scene, leg)
        node.position = None  # Its edges now say all that it did, in less room.
        if len(edges) == 1 and edges[0][0] is node and (lead := leg.lessons[scene.lead]):
            # No total changes anything, so it would go round for ever.
            node.edges = [(self.node(ending_of(lead, "stuck")), 1.0)]
        else:
            node.days, node.money, node.cost = leg.days, leg.money, float(leg.days * leg.money.fee)
            node.edges = edges
