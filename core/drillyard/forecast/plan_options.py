"""The options of a plan, their order, and which of them are the best."""

from collections.abc import Mapping
from math import inf
from typing import Literal, NamedTuple

from drillyard.base.text import percent
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast

EVEN_CHANCE = 0.5 - IMPOSSIBLE  # An option with less is never marked as the best.
# Options that agree to so many decimals are tied, whatever the error of their floats.
DECIMALS_OF_DAYS = 6
DECIMALS_OF_COST = 4


class Odds(NamedTuple):
    """The chance of reaching the goal, within the deadline and the budget."""

    chance: float
    is_complete: bool  # If not, the chance is at least that.


class PlanOption(NamedTuple):
    """One way to reach a level."""

    label: str
    terms: Mapping[str, str]  # The key=value words of the `train` that starts it, by key.
    needs_adventure: bool
    helpers: tuple[str, ...] = ()  # The names of those who would share the work.
    refusal: str | None = None
    forecast: Forecast | None = None  # None if it is refused.
    odds: Odds | None = None  # None too if no sum could be made.
    best_for: tuple[Literal["fastest", "cheapest"], ...] = ()

    @property
    def purse_covers(self) -> bool:
        """False if the money is sure to end first."""
        return not (self.forecast and self.forecast.money_ends_first)

    @property
    def is_likely(self) -> bool:
        return self.odds is not None and self.odds.chance >= EVEN_CHANCE and self.purse_covers

    @property
    def marks(self) -> str:
        """What speaks for it or against it, in a few words."""
        marks: list[str] = [*self.best_for]
        purse = self.forecast.purse if self.forecast else None
        if purse and purse.runs_out > IMPOSSIBLE:
            marks.append(f"purse short {percent(purse.runs_out)}")
        if self.forecast and self.forecast.waits:
            marks.append("waits its turn")
        return ", ".join(marks)


def ranked(options: list[PlanOption]) -> list[PlanOption]:
    """The options in order, with the fastest and the cheapest marked."""
    options = sorted(options, key=_order)
    # Those that need an adventure are not open to choice, so they do not compete.
    rivals = [option for option in options if option.is_likely and not option.needs_adventure]
    fastest = min(rivals, key=_days, default=None)
    cheapest = min(rivals, key=_cost, default=None)
    marked = []
    for option in options:
        best_for = option.best_for
        if option is fastest:
            best_for += ("fastest",)
        if option is cheapest:
            best_for += ("cheapest",)
        marked.append(option._replace(best_for=best_for))
    return marked


def _order(option: PlanOption) -> tuple[object, ...]:
    is_refused = option.refusal is not None
    return is_refused, option.needs_adventure, not option.is_likely, _days(option), _cost(option)


def _days(option: PlanOption) -> tuple[float, float]:
    """The median, and the mean to break a tie."""
    forecast = option.forecast
    if forecast is None or forecast.mean_days is None:
        return inf, inf
    median = inf if forecast.median_days is None else forecast.median_days
    return median, round(forecast.mean_days, DECIMALS_OF_DAYS)


def _cost(option: PlanOption) -> float:
    cost = option.forecast.mean_cost if option.forecast else None
    return round(cost or 0, DECIMALS_OF_COST)
