"""The verbs that look ahead. The code that sums is imported only when one is used."""

from drillyard.campaign.commands.common import SKILL, TRAINED_SKILL, WHO
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.reply import Reply
from drillyard.campaign.view import View
from drillyard.forecast.keys import BUDGET, BY, GOAL
from drillyard.rules.params import Given


@command(
    "forecast",
    "The exact odds of an open training: how long, and how much.",
    works_on="view",
    names=(WHO, TRAINED_SKILL),
    keys=(BY,),
    hotkeys=(Hotkey("F", "queue", "Forecast", at_once=True),),
    access="everyone",
)
def forecast(view: View, given: Given) -> Reply:
    from drillyard.forecast import replies

    return replies.forecast(view, given)


@command(
    "plan",
    "Compare every way to reach a level: time, cost and chance.",
    works_on="view",
    names=(WHO, SKILL),
    keys=(GOAL, BY, BUDGET),
    hotkeys=(Hotkey("P", "", "Plan"),),
    access="everyone",
)
def plan(view: View, given: Given) -> Reply:
    from drillyard.forecast import replies

    return replies.plan(view, given)
