"""The next rolls and the likely ends of some trainings, in order of date."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drillyard.app.styled_text import ACCENT, BAD, BOLD, GOOD, MUTED, PLAIN, Line, joined
from drillyard.app.widgets.columns import Column, Row, column_for
from drillyard.base.text import percent
from drillyard.forecast.rows import ForecastRow
from drillyard.views.campaign_view import CampaignView
from drillyard.views.queue import TrainingRow


class Coming(NamedTuple):
    """One thing that lies ahead."""

    day: int
    is_certain: bool
    training: TrainingRow
    what: Line


def coming_table(
    view: CampaignView, trainings: Sequence[tuple[TrainingRow, ForecastRow | None]]
) -> tuple[list[Column], list[Row]]:
    ahead = [each for row, forecast in trainings for each in _ahead_of(view.day, row, forecast)]
    ahead.sort(key=lambda each: each.day)
    dates = [("" if each.is_certain else "~") + view.short_date(each.day) for each in ahead]
    rows = []
    for date, each in zip(dates, ahead, strict=True):
        names = [[(each.training.student, BOLD)], [(each.training.subject, ACCENT)]]
        rows.append(Row([[(date, MUTED)], joined([*names, each.what], "  ")]))
    return [column_for("", dates, 12, 22), Column("", 10, fills=True, wraps=True)], rows


def _ahead_of(today: int, row: TrainingRow, forecast: ForecastRow | None) -> Iterator[Coming]:
    if roll := row.roll:
        chance = "" if roll.chance is None else f", {percent(roll.chance)}"
        yield Coming(max(today, roll.day), True, row, [(f"rolls{chance}", PLAIN)])
    if forecast is None:
        return
    if forecast.money_ends_in:
        yield Coming(today + forecast.money_ends_in, True, row, [("! the money ends", BAD)])
    elif forecast.median_days is not None and not forecast.money_ends:
        end = "is done" if row.goal is None else f"reaches {row.goal}"
        yield Coming(today + forecast.median_days, forecast.is_certain, row, [(end, GOOD)])
