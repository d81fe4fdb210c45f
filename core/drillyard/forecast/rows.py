"""Forecasts and plans as plain rows for screens. A row holds only what the asking actor may see.

Both entry points return `Work`: a generator that yields after each slice, and is cancelled by being dropped.

    from drillyard.forecast.chain import Work
    from drillyard.forecast.forecaster import Forecaster, finish
    from drillyard.forecast.keys import BUDGET, BY, GOAL  # The keys that `plan_rows` reads.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from drillyard.base.parameters import Arguments
from drillyard.campaign.lookup import CampaignLookup
from drillyard.forecast.chain import Work
from drillyard.forecast.forecaster import Forecaster
from drillyard.rules.lessons import Learner

OptionGroup = Literal["downtime", "adventure", "refused"]
GROUP_HEADINGS: Mapping[OptionGroup, str] = {
    "downtime": "In downtime:",
    "adventure": "Only during an adventure:",
    "refused": "Not allowed:",
}


class Chart(NamedTuple):
    """The chance of finishing in each of some equal runs of days. Days are counted from today."""

    first_day: int
    last_day: int
    chances: list[float]


class ForecastRow(NamedTuple):
    """One training's forecast."""

    cells: tuple[str, ...]  # The queue's "Done in" cell, from its longest form to its shortest.
    sentences: tuple[str, ...]
    is_certain: bool  # It ends on one known day, if the campaign is just advanced.
    money_ends: bool  # It is sure to stall for want of its fee.
    chart: Callable[[int], Chart | None]  # In at most so many columns. None if it has no day to show.

    def cell(self, width: int) -> str:
        """The longest form that fits, or else the shortest."""
        return next((text for text in self.cells if len(text) <= width), self.cells[-1])


class PlanOptionRow(NamedTuple):
    """One way to reach the level. One that is refused has no figures."""

    label: str
    terms: Mapping[str, str]  # The key=value words of the `train` that starts it, by key.
    group: OptionGroup
    refusal: str | None = None
    time: str = ""
    cost: str = ""
    chance: str = ""
    marks: str = ""  # Such as "fastest, purse short 25%".
    is_best: bool = False  # It is the fastest or the cheapest.
    purse_covers: bool = True  # False if the money is sure to end first.
    sentences: tuple[str, ...] = ()


class PlanRows(NamedTuple):
    """Every way to reach a level: by group, and within a group the best first."""

    title: str
    student: str  # The two names that `train` takes before the terms.
    subject: str
    options: tuple[PlanOptionRow, ...]


def forecast_row(forecaster: Forecaster, lookup: CampaignLookup, training_id: str) -> Work[ForecastRow]:
    """The forecast of an open training whose student the actor may see."""
    raise NotImplementedError


def plan_rows(
    forecaster: Forecaster, lookup: CampaignLookup, learner: Learner, arguments: Arguments
) -> Work[PlanRows]:
    """A plan that cannot be made is refused by the call itself, before any work."""
    raise NotImplementedError
