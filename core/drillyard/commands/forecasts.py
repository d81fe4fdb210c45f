"""The verbs that look ahead. The code that sums is imported only when one is used."""

from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import Days
from drillyard.commands.declaration import Hotkey
from drillyard.commands.parameters import PARTY, SKILL, TRAINED_SKILL, WHO
from drillyard.commands.party import party_named
from drillyard.commands.plan_arguments import ONE_METHOD, plan_keys
from drillyard.commands.reply import Reply
from drillyard.commands.transaction import Transaction, transaction_command
from drillyard.forecast.keys import BUDGET, BY, GOAL, TEN_YEARS

WHOSE = positional(
    PARTY.name, PARTY.type, "Only this character, or several such as Ann,Bo.", "party", required=False
)
DAYS_SHOWN = Parameter("days", Days(1, TEN_YEARS), "How far the chart looks, up to ten years.")


@transaction_command(
    "forecast",
    "The exact odds of an open training: how long, and how much.",
    writes=False,
    names=(WHO, TRAINED_SKILL),
    keys=(BY,),
    hotkeys=(Hotkey("F", "queue", "Forecast", at_once=True),),
    access="everyone",
)
def forecast(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.commands.forecast_replies import forecast_reply

    return forecast_reply(transaction.saved.lookup.seen_by(transaction.actor), arguments)


@transaction_command(
    "plan",
    "Compare every way to reach a level, or to do a piece of work: time, cost and chance.",
    writes=False,
    names=(WHO, SKILL),
    keys=(GOAL, BY, BUDGET, ONE_METHOD),
    dynamic_parameters=plan_keys,
    hotkeys=(Hotkey("P", "", "Plan"),),
    access="everyone",
)
def plan(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.commands.forecast_replies import plan_reply

    return plan_reply(transaction.saved.lookup.seen_by(transaction.actor), arguments)


@transaction_command(
    "timeline",
    "The party's future: who is done when, who is idle, and when money ends.",
    writes=False,
    names=(WHOSE,),
    keys=(DAYS_SHOWN,),
    access="everyone",
)
def timeline(transaction: Transaction, arguments: Arguments) -> Reply:
    from drillyard.commands.timeline_replies import timeline_reply

    lookup = transaction.saved.lookup.seen_by(transaction.actor)
    people = party_named(lookup, arguments) if WHOSE in arguments else lookup.roster()
    return timeline_reply(lookup, people, arguments.get(DAYS_SHOWN))
