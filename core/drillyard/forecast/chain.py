"""The positions of a scene, each played out once, with the chances that lead from one to the next."""

from collections.abc import Generator, Hashable
from typing import TypeVar

from drillyard.forecast.endings import Ending, ending_of
from drillyard.forecast.legs import Leg, Payment, leg_from
from drillyard.forecast.outcomes import outcomes, rollers
from drillyard.forecast.scene import Position, Scene

T = TypeVar("T")
Work = Generator[None, None, T]  # Yields after each slice of work, and is cancelled by being dropped.

LESSONS_A_SLICE = 48  # Each outcome counts as many lessons as the cast has.
NO_PAYMENT = Payment()


class Node:
    """A position and the leg that starts from it, or an ending."""

    __slots__ = ("cost", "days", "edges", "ending", "outcomes", "payment", "position", "rollers")

    def __init__(self, place: Position | Ending) -> None:
        self.ending = place if isinstance(place, Ending) else None
        self.position: Position | None = None if isinstance(place, Ending) else place
        self.days = 0
        self.payment = NO_PAYMENT
        self.cost = 0.0
        self.rollers = frozenset[str]()
        self.outcomes = 0  # Several may share an edge.
        self.edges: list[tuple[Node, float]] = []  # Empty until it has been played out.


class Chain:
    """The nodes of one scene that any sum has come to."""

    def __init__(self) -> None:
        self.nodes: dict[Hashable, Node] = {}

    def node(self, place: Position | Ending) -> Node:
        key = place if isinstance(place, Ending) else place.key()
        return self.nodes.get(key) or self.nodes.setdefault(key, Node(place))

    def rolls_of(self, scene: Scene, leg: Leg) -> Work[Node]:
        """A node, outside the chain, that takes no days and makes the rolls at the end of a leg."""
        chances: dict[Node, float] = {}
        outcomes_a_slice = max(1, LESSONS_A_SLICE // max(2, len(scene.cast)))
        rolls = Node(scene.start)
        for place, chance in outcomes(scene, leg):
            target = self.node(place)
            chances[target] = chances.get(target, 0.0) + chance
            rolls.outcomes += 1
            if not rolls.outcomes % outcomes_a_slice:
                yield
        yield
        rolls.rollers = rollers(leg)
        rolls.edges = list(chances.items())
        return rolls

    def play_out(self, scene: Scene, node: Node) -> Work[None]:
        assert node.position
        leg = leg_from(scene, node.position)
        rolls = yield from self.rolls_of(scene, leg)
        node.position = None  # Its edges now say all that it did, in less room.
        node.outcomes = rolls.outcomes
        node.rollers = rolls.rollers
        # If no total changes anything, it would go round for ever.
        goes_round = [target for target, _ in rolls.edges] == [node]
        if goes_round and leg.lead:
            stuck = ending_of(leg.lead.lesson, "stuck", leg.lead.obstacle)
            node.edges = [(self.node(stuck), 1.0)]
            return
        node.days = leg.days
        node.payment = leg.payment
        node.cost = float(leg.days * leg.payment.fee)
        node.edges = rolls.edges
