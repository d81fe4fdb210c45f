"""Forecasts and plans as plain rows for screens. A row holds only what the asking actor may see.

Both entry points return `Sliced`: a generator that yields after each slice. Drop it to cancel it.
The keys that `plan_rows` reads are in `command_keys`.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, NamedTuple

from drillyard.base.parameters import Arguments
from drillyard.base.text import percent
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.training_terms import METHOD, TEACHER
from drillyard.forecast.cells import cost_cell, done_in_forms, first_that_fits, time_forms
from drillyard.forecast.charts import Chart, chart_of
from drillyard.forecast.forecast import IMPOSSIBLE
from drillyard.forecast.forecaster import Forecaster
from drillyard.forecast.incremental_work import Sliced
from drillyard.forecast.plan_options import PlanOption
from drillyard.forecast.planner import Plan, plan
from drillyard.forecast.sentences import sentences
from drillyard.forecast.short_summary import Fact, cost_in_brief, facts, in_brief
from drillyard.rules.method import Method
from drillyard.rules.rule_inputs import Learner

__all__ = [
    "GROUP_HEADINGS",
    "Chart",
    "ForecastRow",
    "OptionGroup",
    "PlanOptionRow",
    "PlanRows",
    "forecast_row",
    "option_row",
    "plan_rows",
]

OptionGroup = Literal["downtime", "adventure", "refused"]
GROUP_HEADINGS: Mapping[OptionGroup, str] = {
    "downtime": "In downtime:",
    "adventure": "Only during an adventure:",
    "refused": "Not allowed:",
}


class ForecastRow(NamedTuple):
    """One training's forecast."""

    cells: tuple[str, ...]  # The queue's "Done in" cell, from its longest form to its shortest.
    sentences: tuple[str, ...]
    is_certain: bool  # It ends on one known day, if the campaign is just advanced.
    money_ends: bool  # It is sure to stall for want of its fee.
    chart: Callable[[int], Chart | None]  # In at most so many columns. None if it has no day to show.
    in_brief: str  # When it ends, such as "about 4 days".
    facts: tuple[Fact, ...]
    median_days: int | None
    money_ends_in: int | None  # The days that are still paid for, if the money is sure to end on one day.
    cost: str  # Empty if it is nothing, or unknown.

    def cell(self, width: int) -> str:
        """The longest form that fits, or else the shortest."""
        return first_that_fits(self.cells, width)


class PlanOptionRow(NamedTuple):
    """One way to reach the level. One that is refused has no figures."""

    label: str
    terms: Mapping[str, str]  # The key=value words of the `train` that starts it, by key.
    group: OptionGroup
    refusal: str | None = None
    time: str = ""
    cost: str = ""
    chance: str = ""
    marks: str = ""  # Such as "fastest, purse short 25%".
    is_best: bool = False  # It is the fastest or the cheapest.
    purse_covers: bool = True  # False if the money is sure to end first.
    sentences: tuple[str, ...] = ()
    in_brief: str = ""  # The time in words.
    facts: tuple[Fact, ...] = ()
    title: str = ""  # The label in words, such as "Study with a scholar".
    may_finish: bool = True  # False if, as things stand, it never does.
    affirms: str = ""  # What the GM vouches for by starting it.


class PlanRows(NamedTuple):
    """Every way to reach a level: by group, and within a group the best first."""

    title: str
    student: str  # The two names that `train` takes before the terms.
    subject: str
    options: tuple[PlanOptionRow, ...]
    is_work: bool = False
    prerequisites: tuple[str, ...] = ()  # Sentences on what must come first, to show above the options.


def forecast_row(forecaster: Forecaster, lookup: CampaignLookup, training_id: str) -> Sliced[ForecastRow]:
    """The forecast of an open training whose student the actor may see. A preview's has the price in it."""
    training = lookup.state.trainings[training_id]
    forecast = yield from forecaster.of(lookup, training)
    forecast = forecast.with_price(lookup.paid_to_start(training))
    return ForecastRow(
        cells=done_in_forms(forecast),
        sentences=tuple(sentences(lookup, forecast)),
        is_certain=forecast.is_certain,
        money_ends=forecast.money_ends_first,
        chart=partial(chart_of, forecast),
        in_brief=in_brief(lookup, forecast),
        facts=tuple(facts(lookup, forecast)),
        median_days=forecast.median_days,
        money_ends_in=forecast.purse.ends_in if forecast.purse and forecast.money_ends_first else None,
        cost=cost_in_brief(lookup, forecast),
    )


def plan_rows(
    forecaster: Forecaster,
    lookup: CampaignLookup,
    learner: Learner,
    arguments: Arguments,
    on_progress: Callable[[PlanRows], None] = lambda so_far: None,
) -> Sliced[PlanRows]:
    """A plan that cannot be made is refused by the call itself, before any work.

    `on_progress` is given the allowed ways as they are found, which are not yet ranked or marked.
    """
    found: list[PlanOptionRow] = []

    def report(so_far: Plan) -> None:
        latest = so_far.options[-1]
        if not latest.refusal and not latest.needs_adventure:
            found.append(option_row(lookup, learner, latest))
            on_progress(_plan_rows(so_far, learner, found))

    return _rows_of(lookup, learner, plan(forecaster, lookup, learner, arguments, report))


def _plan_rows(made: Plan, learner: Learner, rows: list[PlanOptionRow]) -> PlanRows:
    is_work = learner.subject.kind == "work"
    helpers = made.options[0].helpers if made.options else ()
    names = ",".join([learner.student.name, *helpers]), learner.subject.name
    return PlanRows(made.title, *names, tuple(rows), is_work, made.prerequisites)


def _rows_of(lookup: CampaignLookup, learner: Learner, planning: Sliced[Plan]) -> Sliced[PlanRows]:
    made = yield from planning
    rows = []
    for option in made.options:
        rows.append(option_row(lookup, learner, option))
        yield
    return _plan_rows(made, learner, rows)


def option_row(lookup: CampaignLookup, learner: Learner, option: PlanOption) -> PlanOptionRow:
    """One option of a plan, in words."""
    forecast = option.forecast
    method = lookup.ruleset.methods[learner.student.system][option.terms[METHOD.key]]
    title = _title(method, option.terms)
    if forecast is None:
        return PlanOptionRow(option.label, option.terms, "refused", option.refusal, title=title)
    cost = ""
    chance = ""
    if odds := option.odds:
        chance = percent(odds.chance) if odds.is_complete else f"{percent(odds.chance)}+"
        if forecast.mean_cost is not None:
            cost = cost_cell(forecast, lookup.ruleset.system_of(learner.student).show_money)
    return PlanOptionRow(
        label=option.label,
        title=title,
        affirms=method.affirms,
        may_finish=bool(forecast.withheld) or forecast.never < 1 - IMPOSSIBLE,
        terms=option.terms,
        group="adventure" if option.needs_adventure else "downtime",
        time=first_that_fits(time_forms(forecast)),
        cost=cost,
        chance=chance,
        marks=option.marks,
        is_best=bool(option.best_for),
        purse_covers=option.purse_covers,
        in_brief=in_brief(lookup, forecast),
        facts=tuple(facts(lookup, forecast)),
        sentences=tuple(sentences(lookup, forecast)),
    )


def _title(method: Method, terms: Mapping[str, str]) -> str:
    teacher = terms.get(TEACHER.key)
    company = {None: "", "self": " alone", "npc": " with an NPC"}.get(teacher, f" with {teacher}")
    options = [
        f"{each.name.replace('_', ' ')} {terms[each.key]}" for each in method.options if each.key in terms
    ]
    return ", ".join([method.title + company, *options])
