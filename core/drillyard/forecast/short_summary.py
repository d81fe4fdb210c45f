"""A forecast in a few words, with dates, for a screen."""

from collections.abc import Iterator
from typing import NamedTuple

from drillyard.base.text import count
from drillyard.campaign.lookup import CampaignLookup
from drillyard.forecast.cells import cost_cell, time_forms
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast
from drillyard.forecast.sentences import money_line, outcome_line, sentences, time_line

WITHHELD_WORDS = {"open": "no end set", "paused": "paused"}


class Fact(NamedTuple):
    """One labelled line."""

    label: str
    text: str


def in_brief(lookup: CampaignLookup, forecast: Forecast) -> str:
    """When it ends. Only a certain time goes without "about"."""
    if forecast.withheld:
        return WITHHELD_WORDS.get(forecast.withheld, "ask the GM")
    if forecast.resumed:
        return f"{in_brief(lookup, forecast.resumed)}, stalls"
    if forecast.purse and forecast.money_ends_first:
        days = forecast.purse.ends_in
        if days is None:
            return "money ends first"
        return f"money ends {_date_in(lookup, days)}" if days else "no money"
    median = forecast.median_days
    if median is None:
        return time_forms(forecast)[0]
    if median == 0:
        return "by this roll"
    return count(median, "day") if forecast.is_certain else f"about {count(median, 'day')}"


def cost_in_brief(lookup: CampaignLookup, forecast: Forecast) -> str:
    if forecast.withheld or not forecast.mean_cost:
        return ""
    system = lookup.ruleset.system_of(lookup.state.characters[forecast.student])
    cost = cost_cell(forecast, system.show_money)
    return cost if len(forecast.distribution.days) == 1 else f"~{cost}"


def facts(lookup: CampaignLookup, forecast: Forecast) -> Iterator[Fact]:
    """Time, money and risks, leaving out a risk that there is not."""
    if forecast.withheld or not forecast.distribution.days:
        (why_not,) = sentences(lookup, forecast)
        yield Fact("Finished", why_not)
        return
    yield Fact("Finished", _plain_time(lookup, forecast) or time_line(lookup, forecast))
    if forecast.purse_is_in_doubt:
        yield Fact("Cost", money_line(lookup, forecast))
    else:
        yield Fact("Cost", cost_in_brief(lookup, forecast) or "nothing")
    if outcome := outcome_line(lookup, forecast, with_risks=forecast.unfinished > IMPOSSIBLE):
        yield Fact("Outcome", outcome)


def _plain_time(lookup: CampaignLookup, forecast: Forecast) -> str | None:
    """None if there is more to say than the dates."""
    median = forecast.median_days
    late = forecast.p90_days
    if not (median and late) or forecast.money_ends_first or forecast.unfinished > IMPOSSIBLE:
        return None
    wait = ", with its wait" if forecast.waits else ""
    if forecast.is_certain:
        return f"on {_date_in(lookup, median)}, in {count(median, 'day')}{wait}"
    if forecast.has_one_day:
        return None
    nearly_always = f"9 in 10 by {_date_in(lookup, late)}{wait}"
    if late == median:
        return nearly_always
    return f"half the time by {_date_in(lookup, median)}, {nearly_always}"


def _date_in(lookup: CampaignLookup, days: int) -> str:
    return lookup.short_date(lookup.state.day + days)
