"""A forecast in the few characters of a table's cell. A bare time is certain."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from drillyard.base.messages import ShowMoney
from drillyard.base.text import percent
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast

CELL_WIDTH = 13
DAYS_IN_UNIT = {"d": 1, "w": 7, "y": 365}
MOST_UNITS = 999
NOTABLE_RISK = 0.1  # A cell's range leaves out as much chance at each end.
LEAST_COST_WITHOUT_CENTS = 10

Forms = tuple[str, ...]  # Of one cell, from the longest to the shortest.


def first_that_fits(forms: Sequence[str], width: int = CELL_WIDTH) -> str:
    """The longest form that fits, or else the shortest."""
    return next((form for form in forms if len(form) <= width), forms[-1])


def done_in_forms(forecast: Forecast) -> Forms:
    """The queue's cell, which also warns of a purse that may not last."""
    purse = forecast.purse
    median = forecast.median_days
    if purse is None or median is None or forecast.money_ends_first:
        return time_forms(forecast)
    would_read_as_certain = forecast.has_one_day and not purse.is_complete
    if purse.runs_out >= NOTABLE_RISK or would_read_as_certain:
        return f"{duration(median)} if paid", "if paid"
    return time_forms(forecast)


def time_forms(forecast: Forecast) -> Forms:
    """The cell of a table that gives the chance of a short purse in another column."""
    if forecast.withheld in ("open", "paused"):
        return (forecast.withheld,)
    if forecast.withheld:
        return ("ask the GM",)
    if resumed := forecast.resumed:
        shortest = time_forms(resumed)[-1]
        return f"{shortest}, with stalls", f"{shortest}, stalls", f"{shortest}!"
    if forecast.purse and forecast.money_ends_first:
        return _end_of_money(forecast.purse.ends_in)
    early = forecast.percentile(NOTABLE_RISK)
    median = forecast.median_days
    late = forecast.p90_days
    if early is None or median is None:
        return _without_a_median(forecast)
    if forecast.is_certain:
        return (duration(median),)
    roughly = f"~{duration(median)}"
    if early == late:
        return (roughly,)
    return _range(early, median, late), roughly


def cost_cell(forecast: Forecast, show_money: ShowMoney) -> str:
    """The expected cost: to the cent if it is certain or small."""
    cost = forecast.mean_cost or 0.0
    has_cents = len(forecast.distribution.days) == 1 or cost < LEAST_COST_WITHOUT_CENTS
    return show_money(round(Decimal(cost), 2 if has_cents else 0))


def _end_of_money(ends_in: int | None) -> Forms:
    if ends_in is None:
        return ("money ends",)
    if ends_in == 0:
        return ("no money",)
    days = duration(ends_in)
    return f"money ends in {days}", f"{days} of money", "money ends"


def _without_a_median(forecast: Forecast) -> Forms:
    if forecast.is_blocked:
        return ("blocked",)
    if forecast.unfinished - forecast.never > IMPOSSIBLE and forecast.never <= 0.5:
        days = max(1, forecast.halfway_days)
        unit = "d" if days <= MOST_UNITS else "y"
        least = f"{days // DAYS_IN_UNIT[unit]}{unit}"  # Rounded down, since it is a bound.
        return f"{least} or more", f"{least}+"
    return (f"{percent(forecast.never)} never" if forecast.never < 1 - IMPOSSIBLE else "never",)


def _units_for(days: int) -> list[str]:
    """The units in which so many days need only three digits, smallest first. Years always do."""
    fitting = [unit for unit, length in DAYS_IN_UNIT.items() if days // length <= MOST_UNITS]
    return fitting or ["y"]


def _in_unit(days: int, unit: str) -> int:
    return ceil(days / DAYS_IN_UNIT[unit])


def duration(days: int) -> str:
    """Rounded up, in the smallest unit that needs only three digits."""
    unit = _units_for(days)[0]
    return f"{_in_unit(days, unit)}{unit}"


def _range(early: int, median: int, late: int | None) -> str:
    """The median, with the times by which it is 10% and 90% sure."""
    forms = []
    for unit in _units_for(median):
        latest = "?" if late is None else _in_unit(late, unit)
        forms.append(f"{_in_unit(median, unit)}{unit} ({_in_unit(early, unit)}-{latest})")
    return first_that_fits(forms)
