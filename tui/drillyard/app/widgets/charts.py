"""Bars, and the chart of when a training may finish."""

from collections.abc import Sequence

from drillyard.app.styled_text import ACCENT, MUTED, PLAIN, TRACK, Line, Tone
from drillyard.base.text import count
from drillyard.forecast.rows import ForecastRow
from drillyard.views.campaign_view import CampaignView

EIGHTHS = " ▁▂▃▄▅▆▇█"
LEAST_DRAWN = 1e-4
WIDEST_BAR = 8


def bar(share: float, width: int, tone: Tone = ACCENT) -> Line:
    """Anything begun shows, and nothing unfinished looks full."""
    halves = int(max(0, min(1, share)) * width * 2)
    whole, half = divmod(max(halves, share > 0), 2)
    return [("━" * whole + "╸" * half, tone), ("┄" * (width - whole - half), TRACK)]


def histogram(values: Sequence[float], height: int) -> list[list[str]]:
    """Its rows from the top down, each with a character for each value."""
    highest = max(values, default=0) or 1
    steps = len(EIGHTHS) - 1
    levels = [max(round(value / highest * height * steps), value > LEAST_DRAWN) for value in values]
    return [
        [EIGHTHS[min(steps, max(0, level - row * steps))] for level in levels]
        for row in reversed(range(height))
    ]


def finish_chart(view: CampaignView, forecast: ForecastRow, width: int, height: int) -> list[Line]:
    """The chance of finishing on each day, over an axis of dates. Empty if there is only one day."""
    chart = forecast.chart(width)
    if chart is None or chart.first_day == chart.last_day or height < 2:
        return []
    pitch = min(WIDEST_BAR, max(1, width // len(chart.chances)))
    gap = " " * (pitch > 2)
    rows = [
        "".join(each * (pitch - len(gap)) + gap for each in row)
        for row in histogram(chart.chances, height - 1)
    ]
    first = view.short_date(view.day + chart.first_day)
    last = view.short_date(view.day + chart.last_day)
    if len(first) + len(last) >= width:
        first = f"in {chart.first_day}"
        last = count(chart.last_day, "day")
    between = min(width, len(rows[0]) - len(gap)) - len(first) - len(last)
    axis = [(first, MUTED), (" " * max(1, between), PLAIN), (last, MUTED)]
    return [*([(row, ACCENT)] for row in rows), axis]
