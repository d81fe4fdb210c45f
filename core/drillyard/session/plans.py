"""Comparing the ways to reach a level, and starting one of them."""

from drillyard.base.parameters import Arguments
from drillyard.commands import forecasts
from drillyard.commands.declaration import Invocation
from drillyard.commands.parameters import PARTY, SKILL, learner_named
from drillyard.commands.parser import check_keys
from drillyard.commands.trainings import train
from drillyard.forecast.chain import Work
from drillyard.forecast.rows import PlanOptionRow, PlanRows, plan_rows
from drillyard.session.computation import Computation
from drillyard.session.viewpoint import Viewpoint


def start_plan(viewpoint: Viewpoint, arguments: Arguments) -> Computation[PlanRows]:
    """`arguments` are those of the verb `plan`."""
    check_keys(Invocation(forecasts.plan, arguments))

    def start() -> Work[PlanRows]:
        lookup = viewpoint.lookup
        return plan_rows(viewpoint.forecaster, lookup, learner_named(lookup, arguments), arguments)

    return Computation(viewpoint, start)


def invocation_for(plan: PlanRows, option: PlanOptionRow) -> Invocation:
    """The `train` that starts one of a plan's options."""
    return train.invoked_with({PARTY.key: plan.student, SKILL.key: plan.subject, **option.terms})
