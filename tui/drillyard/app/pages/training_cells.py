"""A training in the cells of a table, for the queue and the roster."""

from drillyard.app.styled_text import ACCENT, BAD, BOLD, MUTED, NOTICE, PLAIN, Line, first_that_fits, joined
from drillyard.base.text import count, percent
from drillyard.forecast.rows import ForecastRow
from drillyard.views.campaign_view import CampaignView
from drillyard.views.queue import TrainingRow

ANY_WIDTH = 1_000
STATE_TONES = {"active": ACCENT, "waiting": MUTED, "paused": MUTED, "stalled": BAD, "pending": NOTICE}
STATE_WORDS = {"waiting": "waiting", "paused": "paused", "stalled": "! stalled", "pending": "the roll waits"}


def level_cell(row: TrainingRow, width: int = ANY_WIDTH) -> Line:
    """The present level gives way to the goal, if there is no room for both."""
    if row.is_work:
        return [("work", MUTED)]
    level = [("new", MUTED) if row.level is None else (str(row.level), PLAIN)]
    if row.goal is None:
        return level
    goal = [("→ ", MUTED), (str(row.goal), BOLD)]
    return first_that_fits(width, joined([level, goal], " "), goal)


def next_cell(view: CampaignView, row: TrainingRow, width: int = ANY_WIDTH) -> Line:
    """What comes next for it, or why nothing does."""
    if row.state != "active":
        return [(STATE_WORDS[row.state], STATE_TONES[row.state])]
    if row.roll is None:
        gauge = row.gauge
        shorter = gauge._replace(unit=gauge.unit.rpartition(" ")[2])
        return first_that_fits(width, *([(str(each), PLAIN)] for each in (gauge, shorter)))
    days = row.roll.day - view.day
    when = "tomorrow" if days == 1 else f"in {count(days, 'day')}"
    chance = [("" if row.roll.chance is None else percent(row.roll.chance), BOLD)]
    return first_that_fits(
        width, *(joined([[(each, PLAIN)], chance], ", ") for each in (f"roll {when}", when))
    )


def end_cell(forecast: ForecastRow | None, width: int) -> Line:
    """When it ends, and what it costs if there is room for that."""
    if forecast is None:
        return [("…", MUTED)]
    brief = forecast.in_brief
    if forecast.money_ends:
        return first_that_fits(width, [(f"! {brief}", BAD)], [("! money ends", BAD)])
    tone = MUTED if forecast.median_days is None else PLAIN
    with_cost = joined([[(brief, tone)], [(forecast.cost, MUTED)]], ", ")
    return first_that_fits(width, with_cost, [(brief, tone)], [(brief.replace("about ", "~"), tone)])


def share_of_way(row: TrainingRow, forecast: ForecastRow) -> float | None:
    """The days behind it, as a share of those that it is likely to take in all. None if that is unknown."""
    if forecast.median_days is None:
        return None
    return row.days_done / (row.days_done + max(1, forecast.median_days))
