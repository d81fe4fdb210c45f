"""A forecast in words, and as a chart."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.day import VEILED_REASON
from drillyard.forecast.endings import Ending
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast
from drillyard.rules.model import Level
from drillyard.base.text import coins, count, listing, percent

BRIEF_CELLS = 13
UNITS = (("d", 1), ("w", 7), ("y", 365))
CHARTED = 0.99  # Of the chance of finishing. The thin tail beyond would take most of the columns.
MOST_LEVELS_TOLD = 6
MOST_ROLLERS_TOLD = 3
NOTABLE_RISK = 0.1  # A cell's range leaves out as much chance at each end.
WITHHELD = {
    "open": ("open", "It has no goal and no last day. Give it until= or days= for a forecast."),
    "paused": ("paused", "It is paused, so it has no forecast. It goes on with resume."),
    "hidden teacher": ("ask the GM", "Only the GM can forecast it, because it rests on a teacher's numbers."),
    "hidden student": ("ask the GM", "Only the GM can forecast it, because it depends on someone else."),
}


def brief(forecast: Forecast, cells: int = BRIEF_CELLS) -> str:
    """A forecast in a few cells. A bare time is certain."""
    purse = forecast.purse
    median = forecast.median_days
    if not purse or forecast.money_ends_first or median is None:
        return brief_time(forecast, cells)
    if purse.runs_out >= NOTABLE_RISK or (forecast.has_one_day and not purse.complete):
        return _first_that_fits(cells, f"{_span(median)} if paid", "if paid")
    return brief_time(forecast, cells)


def brief_time(forecast: Forecast, cells: int = BRIEF_CELLS) -> str:
    """Like `brief`, for a table that gives the chance of a short purse in another column."""
    if forecast.withheld:
        return WITHHELD[forecast.withheld][0]
    if forecast.purse and forecast.money_ends_first:
        return _brief_money(forecast.purse.ends_in, cells)
    early = forecast.percentile(0.1)
    median = forecast.median_days
    late = forecast.p90_days
    if early is None or median is None:
        return _brief_without_a_median(forecast)
    if forecast.is_certain:
        return _span(median)
    roughly = f"~{_span(median)}"
    if early == late:
        return roughly
    return _first_that_fits(cells, _range(early, median, late), roughly)


def _brief_money(ends_in: int | None, cells: int) -> str:
    if ends_in is None:
        return "money ends"
    if ends_in == 0:
        return "no money"
    return _first_that_fits(cells, f"$ ends in {_span(ends_in)}", f"$ ends {_span(ends_in)}", "money ends")


def _brief_without_a_median(forecast: Forecast) -> str:
    if forecast.chance_of("depends") > IMPOSSIBLE:
        return "depends"
    if forecast.chance_of("uncounted") > IMPOSSIBLE:
        return f"over {min(forecast.counted_days, 999_999)}d"
    return f"{percent(forecast.never)} never" if forecast.spread.days else "never"


def _span(days: int) -> str:
    """Days in the smallest unit that needs only three digits, rounded up."""
    unit, length = next((each for each in UNITS if days < 1_000 * each[1]), UNITS[-1])
    return f"{ceil(days / length)}{unit}"


def _range(early: int, median: int, late: int | None) -> str:
    """The median, with the times by which it is 10% and 90% sure."""
    for unit, length in UNITS:
        last = "?" if late is None else ceil(late / length)
        text = f"{ceil(median / length)}{unit} ({ceil(early / length)}-{last})"
        if len(text) <= BRIEF_CELLS and median < 1_000 * length:
            break
    return text


def _first_that_fits(cells: int, *texts: str) -> str:
    return next((text for text in texts if len(text) <= cells), texts[-1])


def price(forecast: Forecast) -> str:
    """The expected cost: to the cent if it is certain or small."""
    cost = forecast.mean_cost or 0.0
    return coins(round(Decimal(cost), 2 if len(forecast.spread.days) == 1 or cost < 10 else 0))


def sentences(campaign: CampaignLookup, forecast: Forecast) -> list[str]:
    """The lines of a forecast. Only a certain day is told as "Done in"."""
    if forecast.withheld:
        return [WITHHELD[forecast.withheld][1]]
    if not forecast.spread.days:
        return [_risks(campaign, forecast)]
    time = [_money_ends(campaign, forecast), _time(campaign, forecast), *_causes(campaign, forecast)]
    levels = f"{_levels(forecast)} " if forecast.goal is None else ""
    return [" ".join(filter(None, time)), _money(forecast), levels + _risks(campaign, forecast)]


def deadline(campaign: CampaignLookup, forecast: Forecast, days: int) -> str:
    beyond_the_sum = days > forecast.counted_days and not forecast.spread.complete
    chance = _chance(forecast.by(days), at_least=beyond_the_sum)
    conditions = _conditions(forecast)
    proviso = f", if {conditions}" if conditions else ""
    return f"Chance of finishing by {_day_in(campaign, days)}{proviso}: {chance}."


def _chance(chance: float, *, at_least: bool) -> str:
    return f"at least {percent(chance)}" if at_least else percent(chance)


def _day_in(campaign: CampaignLookup, days: int) -> str:
    return campaign.when(campaign.state.day + days)


def _money_ends(campaign: CampaignLookup, forecast: Forecast) -> str:
    if not (forecast.purse and forecast.money_ends_first):
        return ""
    days = forecast.purse.ends_in
    if days is None:
        return "The money ends first."
    if days == 0:
        return "The money has ended."
    return f"The money ends in {count(days, 'day')}, on {_day_in(campaign, days)}."


def _conditions(forecast: Forecast) -> str:
    """What must hold for a result that would otherwise read as sure."""
    conditions = []
    purse = forecast.purse
    purse_in_doubt = purse is not None and (purse.runs_out > 0 or not purse.complete)
    if forecast.money_ends_first or (forecast.has_one_day and purse_in_doubt):
        conditions.append("its fees are paid")
    if forecast.has_one_day and forecast.may_be_late:
        conditions.append("no roll is left waiting")
    return " and ".join(conditions)


def _time(campaign: CampaignLookup, forecast: Forecast) -> str:
    odds = _odds_of_time(campaign, forecast)
    conditions = _conditions(forecast)
    return f"If {conditions}: {odds}." if conditions else f"{odds[0].upper()}{odds[1:]}."


def _odds_of_time(campaign: CampaignLookup, forecast: Forecast) -> str:
    def within(days: int) -> str:
        return f"within {count(days, 'day')}, by {_day_in(campaign, days)}"

    median = forecast.median_days
    late = forecast.p90_days
    last = forecast.lead_days + forecast.spread.days[-1]
    if median is None:
        return f"the chance of finishing by {_day_in(campaign, last)} is {percent(forecast.by(last))}"
    if len(forecast.spread.days) == 1:
        done = f"done in {count(median, 'day')}, on {_day_in(campaign, median)}"
        return done if forecast.has_one_day else f"{percent(forecast.by(last))} chance: {done}"
    by_the_median = within(median) if median else "by the roll that waits"
    if late == median:
        return f"90% {by_the_median}"
    return f"50% {by_the_median}; 90% {within(late)}" if late else f"50% {by_the_median}"


def _causes(campaign: CampaignLookup, forecast: Forecast) -> Iterator[str]:
    if forecast.waits:
        yield "That includes its wait."
    if forecast.other_rollers and not forecast.has_one_day:
        names = [campaign.name_of(roller) for roller in forecast.other_rollers]
        if len(names) > MOST_ROLLERS_TOLD:
            names[MOST_ROLLERS_TOLD:] = ["others"]
        yield f"It rests on the dice of {listing(names)}."


def _money(forecast: Forecast) -> str:
    about = "about " if len(forecast.spread.days) > 1 else ""
    cost = f"Costs {about}{price(forecast)}" if forecast.mean_cost else "Costs nothing"
    purse = forecast.purse
    if purse is None or forecast.money_ends_first or not (forecast.mean_cost or purse.runs_out):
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


def _risks(campaign: CampaignLookup, forecast: Forecast) -> str:
    risks = []
    never = forecast.never
    uncounted = forecast.chance_of("uncounted")
    if waits := forecast.likeliest("depends"):
        name = campaign.name_of(waits.on) if waits.on else "other students"
        risks.append(f"When it ends depends on {name}, further than a forecast can follow.")
        if waits.obstacle:
            risks.append(_reason(campaign, waits))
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


def _reason(campaign: CampaignLookup, ending: Ending) -> str:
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
