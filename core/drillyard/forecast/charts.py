"""A forecast as the bars of a chart."""

from math import ceil
from typing import NamedTuple

from drillyard.forecast.forecast import Forecast

CHARTED = 0.99  # Of the chance of finishing. The thin tail beyond would take most of the columns.


class Chart(NamedTuple):
    """The chance of finishing in each of some equal buckets of days. Days are counted from today."""

    first_day: int
    last_day: int
    chances: list[float]


def chart_of(forecast: Forecast, columns: int) -> Chart | None:
    """A chart of at most so many bars. None if the training has no day to finish on."""
    distribution = forecast.distribution
    if not distribution.days or columns < 1:
        return None
    first_day = forecast.days_before_dice + distribution.days[0]
    last_charted = forecast.percentile(CHARTED * distribution.chance_of_finishing) or first_day
    # Each bucket holds as many days with a roll, or the bars would show a beat that is not there.
    days_with_a_roll = (last_charted - first_day) // distribution.spacing + 1
    days_a_bucket = ceil(days_with_a_roll / columns) * distribution.spacing
    starts = range(first_day, last_charted + 1, days_a_bucket)
    chances = [forecast.by(start + days_a_bucket - 1) - forecast.by(start - 1) for start in starts]
    last_day = starts[-1] + days_a_bucket - distribution.spacing
    return Chart(first_day, last_day, chances)
