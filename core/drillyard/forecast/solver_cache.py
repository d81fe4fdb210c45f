"""Keeping the solvers that were used last, in bounded room."""

from collections import OrderedDict
from collections.abc import Hashable

from drillyard.forecast.solver import Solver
from drillyard.forecast.subproblem import Sheet, Subproblem
from drillyard.rules.ruleset import Ruleset

MOST_SOLVERS = 1_024
MOST_NODES = 10_000  # Of about a kilobyte each.


class SolverCache:
    """A subproblem gets the same solver for as long as its terms, its sheets and the rules stay the same."""

    def __init__(self) -> None:
        self._ruleset: Ruleset | None = None
        self._solvers: OrderedDict[Hashable, Solver] = OrderedDict()  # The one used longest ago is first.

    def solver_for(self, subproblem: Subproblem) -> Solver:
        if not _are_alike(self._ruleset, subproblem.ruleset):
            self._solvers.clear()
        self._ruleset = subproblem.ruleset
        terms = subproblem.terms()
        sheets = subproblem.sheets()
        solver = self._solvers.get(terms)
        if solver is None or not all(map(Sheet.matches, solver.sheets, sheets)):
            solver = Solver(sheets, self._make_room)
            self._solvers[terms] = solver
        self._solvers.move_to_end(terms)
        if len(self._solvers) > MOST_SOLVERS:
            self._solvers.popitem(last=False)
        return solver

    def _make_room(self) -> None:
        """Before a new sum, drop what was asked for longest ago. Results are small, so chains go first."""
        excess = sum([solver.size for solver in self._solvers.values()]) - MOST_NODES
        for solver in self._solvers.values():
            if excess <= 0:
                return
            excess -= solver.drop_chain()
        while excess > 0:
            _, dropped = self._solvers.popitem(last=False)
            excess -= dropped.size


def _are_alike(known: Ruleset | None, ruleset: Ruleset) -> bool:
    if known is ruleset:
        return True
    return (
        known is not None
        and known.systems == ruleset.systems
        and known.settings.house_rules == ruleset.settings.house_rules
        and known.settings.definitions == ruleset.settings.definitions
    )
