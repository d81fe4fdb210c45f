"""Forecasts and plans as text and JSON. The sums run as a reply is read, when the game is not locked."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from drillyard.commands.parameters import training_named
from drillyard.commands.reply import Reply
from drillyard.views.campaign_view import CampaignView
from drillyard.forecast import planner, wording
from drillyard.forecast.forecast import Forecast
from drillyard.forecast.forecaster import Forecaster, finish
from drillyard.forecast.keys import BY
from drillyard.forecast.planner import Plan, Way
from drillyard.base.parameters import Arguments


def _figures(forecast: Forecast) -> dict[str, Any]:
    names = ("unfinished", "mean_days", "median_days", "p90_days", "mean_cost")
    purse = forecast.purse
    return {name: getattr(forecast, name) for name in names} | {
        "never": None if forecast.withheld else forecast.never,
        "purse_runs_out": purse.runs_out if purse and purse.complete else None,
    }


def forecast(view: CampaignView, given: Arguments) -> Reply:
    campaign = view.campaign
    training, days = training_named(campaign, given), given[BY]
    worked_out = cache(lambda: finish(Forecaster().of(campaign, training)))

    def lines() -> Iterator[str]:
        lesson, odds = campaign.lesson(training), worked_out()
        goal = "" if odds.goal is None else f" to {odds.goal}"
        yield f"{lesson.student.name}, {lesson.skill.name}{goal}:"
        yield from wording.sentences(campaign, odds)
        if days and not odds.withheld:
            yield wording.deadline(campaign, odds, days)

    def data() -> Iterator[dict[str, Any]]:
        odds = worked_out()
        found = {"finish": [{"in_days": day, "chance": p} for day, p in odds.finish], **_figures(odds)}
        if odds.goal is None:
            found["levels"] = [{"level": level, "chance": p} for level, p in odds.levels.items()]
        if days:
            found["by"] = None if odds.withheld else odds.by(days)
        yield found | {"text": " ".join(wording.sentences(campaign, odds))}

    return Reply(lines(), data())


def _table(plan: Plan) -> Iterator[str]:
    yield plan.title
    width = max((len(way.label) for way in plan.ways if not way.refusal), default=0)

    def row(label: str, time: str, cost: str, chance: str, marks: str = "") -> str:
        return f"  {label:{width}}  {time:{wording.BRIEF_CELLS}}  {cost:>8}  {chance:>6}  {marks}".rstrip()

    if width:
        yield row("Way", "Time", "Cost", "Chance")
    for heading, ways in groupby(plan.ways, _heading):
        yield from filter(None, [heading])
        for way in ways:
            cells = way.label, way.time, way.cost, way.chance, way.marks
            yield f"  {way.label}: {way.refusal}" if way.refusal else row(*cells)


def _heading(way: Way) -> str:
    if way.refusal:
        return "Not allowed:"
    return "Only during an adventure:" if way.needs_adventure else ""


def _way_data(way: Way) -> dict[str, Any]:
    named = {name: getattr(way, name) for name in ("label", "line", "refusal", "needs_adventure", "marks")}
    return named | {"chance": way.odds} | (_figures(way.forecast) if way.forecast else {})


def plan(view: CampaignView, given: Arguments) -> Reply:
    work = planner.plan(Forecaster(), view.campaign, given)
    worked_out = cache(lambda: finish(work))

    def lines() -> Iterator[str]:
        yield from _table(worked_out())

    def data() -> Iterator[dict[str, Any]]:
        yield {"title": worked_out().title, "ways": [_way_data(way) for way in worked_out().ways]}

    return Reply(lines(), data())
