"""A forecast in words, and as a chart."""

from decimal import Decimal
from math import ceil

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.day import VEILED_REASON
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast
from drillyard.forecast.legs import Ending
from drillyard.rules.model import Level
from drillyard.rules.wording import coins, count, percent

BRIEF_CELLS = 13
UNITS = (("d", 1), ("w", 7), ("y", 365))
CHARTED = 0.99  # Of the chance of finishing. The thin tail beyond would take most of the columns.
MOST_LEVELS_TOLD = 6
WITHHELD = {
    "open": ("open", "It has no goal and no last day. Give it until= or days= for a forecast."),
    "paused": ("paused", "It is paused, so it has no forecast. It goes on with resume."),
    "hidden": ("ask the GM", "Only the GM can forecast it, because it rests on a teacher's numbers."),
}


def brief(forecast: Forecast) -> str:
    """The median, with the days by which it is 10% and 90% sure."""
    if forecast.withheld:
        return WITHHELD[forecast.withheld][0]
    early, median, late = forecast.percentile(0.1), forecast.median_days, forecast.p90_days
    if early is None or median is None:
        if forecast.chance_of("depends") > IMPOSSIBLE:
            return "depends"
        if forecast.chance_of("uncounted") > IMPOSSIBLE:
            return f"over {min(forecast.counted_days, 999_999)}d"
        return f"{percent(forecast.never)} never" if forecast.spread.days else "never"
    for unit, days in UNITS:
        text = f"{ceil(median / days)}{unit}"
        if early != late:
            text += f" ({ceil(early / days)}-{'?' if late is None else ceil(late / days)})"
        if len(text) <= BRIEF_CELLS and median < 1_000 * days:
            break
    return text[:BRIEF_CELLS]


def price(forecast: Forecast) -> str:
    """The expected cost: to the cent if it is certain or small."""
    cost = forecast.mean_cost or 0.0
    return coins(round(Decimal(cost), 2 if len(forecast.spread.days) == 1 or cost < 10 else 0))


def sentences(campaign: Campaign, forecast: Forecast) -> list[str]:
    if forecast.withheld:
        return [WITHHELD[forecast.withheld][1]]
    if not forecast.spread.days:
        return [_risks(campaign, forecast)]
    levels = f"{_levels(forecast)} " if forecast.goal is None else ""
    wait = " That includes its wait." if forecast.waits else ""
    return [_time(campaign, forecast) + wait, _money(forecast), levels + _risks(campaign, forecast)]


def deadline(campaign: Campaign, forecast: Forecast, days: int) -> str:
    beyond = days > forecast.counted_days and forecast.chance_of("uncounted") > IMPOSSIBLE
    open_chance = beyond or forecast.chance_of("depends") > IMPOSSIBLE
    chance = _chance(forecast.by(days), at_least=open_chance)
    return f"Chance of finishing by {campaign.when(campaign.state.day + days)}: {chance}."


def _chance(chance: float, *, at_least: bool) -> str:
    return f"at least {percent(chance)}" if at_least else percent(chance)


def _time(campaign: Campaign, forecast: Forecast) -> str:
    def when(days: int) -> str:
        return campaign.when(campaign.state.day + days)

    median, late, last = (
        forecast.median_days,
        forecast.p90_days,
        forecast.lead_days + forecast.spread.days[-1],
    )
    if median is None:
        return f"The chance of finishing by {when(last)} is {percent(forecast.by(last))}."
    if len(forecast.spread.days) == 1:
        sure = "" if forecast.unfinished < IMPOSSIBLE else f"{percent(forecast.by(last))} chance: "
        return f"{sure}{'done' if sure else 'Done'} in {count(median, 'day')}, on {when(median)}."
    sure = f"; 90% within {count(late, 'day')}, by {when(late)}" if late and late != median else ""
    half = f"within {count(median, 'day')}, by {when(median)}" if median else "by the roll that waits"
    return f"{90 if late == median else 50}% {half}{sure}."


def _money(forecast: Forecast) -> str:
    about = "about " if len(forecast.spread.days) > 1 else ""
    cost = f"Costs {about}{price(forecast)}" if forecast.mean_cost else "Costs nothing"
    purse = forecast.purse
    if purse is None or not (forecast.mean_cost or purse.runs_out):
        return f"{cost}."
    if not purse.complete and purse.runs_out < IMPOSSIBLE:
        return f"{cost}. The sum for the purse stopped at its limit."
    caveat = "; the other odds assume that it is paid" if purse.runs_out >= IMPOSSIBLE else ""
    chance = _chance(purse.runs_out, at_least=not purse.complete)
    return f"{cost}. Chance that the purse runs out first: {chance}{caveat}."


def _level_word(level: Level | None) -> str:
    return "no level" if level is None else str(level)


def _levels(forecast: Forecast) -> str:
    levels = {level: chance for level, chance in forecast.levels.items() if chance > IMPOSSIBLE}
    likeliest = sorted(levels, key=levels.__getitem__)[-MOST_LEVELS_TOLD:]
    told = [f"{_level_word(level)} ({percent(p)})" for level, p in levels.items() if level in likeliest]
    if len(levels) > len(told):
        told.append("and others")
    return f"Level by then: {', '.join(told)}."


def _risks(campaign: Campaign, forecast: Forecast) -> str:
    risks, never, uncounted = [], forecast.never, forecast.chance_of("uncounted")
    if waits := forecast.likeliest("depends"):
        name = campaign.name_of(waits.on) if waits.on and campaign.sees(waits.on) else "someone else"
        risks.append(f"When it goes on depends on {name}. {_reason(campaign, waits)}")
    if never > 1 - IMPOSSIBLE:
        risks.append("As things stand, it never finishes.")
    elif uncounted > IMPOSSIBLE:
        risks.append(f"Chance of never finishing: {percent(never)} to {percent(never + uncounted)}.")
    elif never or not waits:
        risks.append(f"Chance of never finishing: {_chance(never, at_least=bool(waits))}.")
    if never > IMPOSSIBLE and (ending := forecast.likeliest("missed", "stuck")):
        risks.append(_reason(campaign, ending))
    if uncounted > IMPOSSIBLE:
        risks.append(f"The sum stopped at its limit, after {count(forecast.counted_days, 'day')}.")
    return " ".join(risks)


def _reason(campaign: Campaign, ending: Ending) -> str:
    if ending.obstacle:
        return ending.obstacle.text if campaign.sees(ending.obstacle.reveals) else VEILED_REASON
    return "Its days run out first." if ending.kind == "missed" else "No roll can succeed."


def chart(forecast: Forecast, columns: int) -> tuple[int, int, list[float]] | None:
    """The first and last day, counted from today, and the chance in each of the equal buckets between."""
    spread = forecast.spread
    if not spread.days or columns < 1:
        return None
    first = forecast.lead_days + spread.days[0]
    last = forecast.percentile(CHARTED * spread.by_then[-1]) or first
    # Each bucket holds as many days with a roll, or the bars would show a beat that is not there.
    rolls = (last - first) // spread.period + 1
    width = ceil(rolls / columns) * spread.period
    starts = range(first, last + 1, width)
    chances = [forecast.by(start + width - 1) - forecast.by(start - 1) for start in starts]
    return first, starts[-1] + width - spread.period, chances
