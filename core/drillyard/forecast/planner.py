"""Every way in which one character could reach a level, compared."""

from collections.abc import Iterator
from decimal import Decimal
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.parameters import PARTY, SKILL, learner_named
from drillyard.commands.trainings import train
from drillyard.campaign.training_terms import METHOD, TEACHER, UNTIL, new_lesson
from drillyard.campaign.day.schedule import entangled
from drillyard.forecast.chain import Work
from drillyard.forecast.forecast import IMPOSSIBLE, Forecast
from drillyard.forecast.forecaster import Forecaster
from drillyard.forecast.keys import BUDGET, BY, GOAL
from drillyard.forecast.wording import brief_time, price
from drillyard.base.errors import Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson, Method
from drillyard.rules.model import Character, Level, training_id
from drillyard.base.parameters import Arguments, Parameter
from drillyard.systems.registry import METHODS_OF
from drillyard.base.value_types import MOST_DAYS
from drillyard.base.text import coins, count, fold, percent

LIKELY = 0.5 - IMPOSSIBLE  # A way with less chance is never marked as the best.


class Way(NamedTuple):
    label: str
    line: str  # The command that starts it.
    needs_adventure: bool
    refusal: str | None = None
    time: str = ""
    cost: str = ""
    chance: str = ""
    marks: str = ""
    is_best: bool = False  # The fastest or the cheapest.
    forecast: Forecast | None = None
    odds: float | None = None  # Of reaching the goal, within the deadline and the budget.


class Plan(NamedTuple):
    title: str
    ways: list[Way]


class Aim(NamedTuple):
    learner: Learner
    goal: Level
    days: int | None
    budget: Decimal | None

    def is_met(self, level: Level | None) -> bool:
        system, world = self.learner.system, self.learner.world
        return level is not None and system.rank(world, level) >= system.rank(world, self.goal)


def plan(forecaster: Forecaster, campaign: CampaignLookup, given: Arguments) -> Work[Plan]:
    """A line that cannot be planned is refused at once, before any work."""
    learner = learner_named(campaign, given)
    if fold(given[GOAL]) == "next":
        goal = learner.system.next_level(learner)
    else:
        goal = Parameter(GOAL.name, learner.system.level_kind(learner.world), GOAL.help).read(given[GOAL])
    if goal is None or (aim := Aim(learner, goal, given[BY], given[BUDGET])).is_met(learner.level):
        advice = "It can rise no further." if goal is None else "Give a higher until=."
        raise Refusal(f"{learner.student.name} already has {learner.skill.name} at {learner.level}. {advice}")
    return _compare(forecaster, campaign, aim)


def _compare(forecaster: Forecaster, campaign: CampaignLookup, aim: Aim) -> Work[Plan]:
    student, skill = aim.learner.student, aim.learner.skill.name
    title = f"{student.name}: {skill} to {aim.goal}"
    title += f", within {count(aim.days, 'day')}" if aim.days else ""
    title += f", for at most {coins(aim.budget)}" if aim.budget is not None else ""
    trainings, present = dict(campaign.state.trainings), training_id(student.id, fold(skill))
    if trainings.pop(present, None):
        title += " (stop the present training first)"
    state = replace(campaign.state, trainings=trainings, waiting=campaign.state.waiting_without(present))
    campaign = CampaignLookup(state, campaign.actor)
    ways = []
    for method, teacher, terms in _candidates(campaign, student):
        label = ", ".join(
            [method.name, *(text if key == TEACHER.key else f"{key}={text}" for key, text in terms.items())]
        )
        terms = {METHOD.key: method.name, **terms}
        terms |= {UNTIL.key: str(aim.goal)} if UNTIL.name in method.shared_keys else {}
        line = train.line({PARTY.key: student.name, SKILL.key: skill, **terms})
        way = Way(label, str(line), method.needs_adventure)
        try:
            lesson = new_lesson(campaign, student, skill, Arguments(terms))
        except Refusal as refusal:
            if not teacher or fold(skill) in teacher.skills:  # The rest of the roster would bury the list.
                ways.append(way._replace(refusal=str(refusal)))
        else:
            ways.append((yield from _weigh(forecaster, _with(campaign, lesson), lesson, aim, way)))
        yield
    return Plan(title, _marked(sorted(ways, key=_order)))


def _candidates(
    campaign: CampaignLookup, student: Character
) -> Iterator[tuple[Method, Character | None, dict[str, str]]]:
    roster = [each for each in campaign.roster() if each.system == student.system and each.id != student.id]
    for method in METHODS_OF[student.system].values():
        teachers: dict[str, Character | None] = {"": None}
        if TEACHER.name in method.shared_keys:
            teachers = dict.fromkeys(["self", *method.hired_teachers(campaign.world)])
            teachers |= {each.name: each for each in roster}
        for name, teacher in teachers.items():
            for variant in method.variants(campaign.world):
                yield method, teacher, {TEACHER.key: name, **variant} if name else variant


def _with(campaign: CampaignLookup, lesson: Lesson) -> CampaignLookup:
    """As much of the campaign as bears on a lesson, with that at the end of the queue."""
    state, student = campaign.state, lesson.student
    training = replace(lesson.training, place=state.serial + 1)
    student = replace(student, skills=student.skills | {training.skill: lesson.skill})
    state = replace(
        state,
        characters=state.characters | {student.id: student},
        trainings=state.trainings | {training.id: training},
    )
    state.trainings = {each.id: each for each in entangled(state, student.id)}
    tried = CampaignLookup(state, campaign.actor)
    tried.world = campaign.world
    return tried


def _weigh(forecaster: Forecaster, campaign: CampaignLookup, lesson: Lesson, aim: Aim, way: Way) -> Work[Way]:
    training = campaign.state.trainings[lesson.training.id]
    forecast = yield from forecaster.of(campaign, training)
    way = way._replace(forecast=forecast, time=brief_time(forecast))
    if forecast.withheld or (forecast.chance_of("depends") > IMPOSSIBLE and not forecast.spread.days):
        return way
    days = aim.days or MOST_DAYS
    complete = forecast.spread.complete or days <= forecast.counted_days
    if forecast.goal is None or (aim.budget is not None and forecast.mean_cost):
        spending = yield from forecaster.within(campaign, training, days, aim.budget)
        complete = spending.complete
        met = [chance for ending, chance in spending.endings.items() if aim.is_met(ending.level)]
        odds = min(1.0, sum(met))
    else:
        odds = forecast.by(days)
    cost = "" if forecast.mean_cost is None else price(forecast)
    return way._replace(cost=cost, chance=percent(odds) if complete else f"{percent(odds)}+", odds=odds)


def _days(way: Way) -> tuple[float, float]:
    median, mean = (way.forecast.median_days, way.forecast.mean_days) if way.forecast else (None, None)
    return inf if median is None else median, inf if mean is None else round(mean, 6)


def _cost(way: Way) -> float:
    return round((way.forecast and way.forecast.mean_cost) or 0, 4)


def _is_likely(way: Way) -> bool:
    """Whether it has an even chance, and the purse may cover it."""
    if way.forecast is None or way.forecast.money_ends_first:
        return False
    return (way.odds or 0) >= LIKELY


def _order(way: Way) -> tuple[object, ...]:
    return bool(way.refusal), way.needs_adventure, not _is_likely(way), _days(way), _cost(way)


def _marked(ways: list[Way]) -> list[Way]:
    """Those that need an adventure are not open to choice, so they do not compete."""
    rivals = [way for way in ways if not way.needs_adventure and _is_likely(way)]
    best = {"fastest": min(rivals, key=_days), "cheapest": min(rivals, key=_cost)} if rivals else {}
    marked = []
    for way in ways:
        marks = [mark for mark, winner in best.items() if winner is way]
        is_best = bool(marks)
        if way.forecast and (purse := way.forecast.purse) and purse.runs_out > IMPOSSIBLE:
            marks.append(f"purse short {percent(purse.runs_out)}")
        marked.append(way._replace(marks=", ".join(marks), is_best=is_best))
    return marked
