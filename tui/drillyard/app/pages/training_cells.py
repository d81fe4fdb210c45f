"""A training in the cells of a table, for the queue and the roster."""

from drillyard.app.styled_text import ACCENT, BAD, BOLD, MUTED, NOTICE, PLAIN, Line, joined, width_of
from drillyard.base.text import count, percent
from drillyard.forecast.rows import ForecastRow
from drillyard.views.campaign_view import CampaignView
from drillyard.views.queue import TrainingRow

STATE_TONES = {"active": ACCENT, "waiting": MUTED, "paused": MUTED, "stalled": BAD, "pending": NOTICE}
STATE_WORDS = {"waiting": "waiting", "paused": "paused", "stalled": "! stalled", "pending": "the roll waits"}


def level_cell(row: TrainingRow) -> Line:
    if row.is_work:
        return [("work", MUTED)]
    level = [("new", MUTED) if row.level is None else (str(row.level), PLAIN)]
    return level if row.goal is None else [*level, (" → ", MUTED), (str(row.goal), BOLD)]


def next_cell(view: CampaignView, row: TrainingRow) -> Line:
    """What comes next for it, or why nothing does."""
    if row.state != "active":
        return [(STATE_WORDS[row.state], STATE_TONES[row.state])]
    if row.roll is None:
        return [(str(row.gauge), PLAIN)]
    days = row.roll.day - view.day
    when = "roll tomorrow" if days == 1 else f"roll in {count(days, 'day')}"
    chance = "" if row.roll.chance is None else percent(row.roll.chance)
    return joined([[(when, PLAIN)], [(chance, BOLD)]], ", ")


def end_cell(forecast: ForecastRow | None, width: int) -> Line:
    """When it ends, and what it costs if there is room for that."""
    if forecast is None:
        return [("…", MUTED)]
    if forecast.money_ends:
        return [(f"! {forecast.in_brief}" if len(forecast.in_brief) + 2 <= width else "! money ends", BAD)]
    tone = MUTED if forecast.median_days is None else PLAIN
    time = forecast.in_brief if len(forecast.in_brief) <= width else forecast.in_brief.replace("about ", "~")
    whole = joined([[(time, tone)], [(forecast.cost, MUTED)]], ", ")
    return whole if width_of(whole) <= width else [(time, tone)]


def share_of_way(row: TrainingRow, forecast: ForecastRow) -> float | None:
    """The days behind it, as a share of those that it is likely to take in all. None if that is unknown."""
    if forecast.median_days is None:
        return None
    return row.days_done / (row.days_done + max(1, forecast.median_days))
