"""The keys of `forecast` and `plan`."""

from drillyard.base.parameters import Parameter
from drillyard.base.value_types import DAYS, PRICE, OrNone, Verbatim
from drillyard.campaign.training_terms import UNTIL

GOAL = Parameter(UNTIL.name, Verbatim("a level, or next", "next"), "The level to reach.", "next")
BY = Parameter("by", OrNone(DAYS), "A deadline, in days from today.", "none")
BUDGET = Parameter("budget", OrNone(PRICE), "The most that it may cost.", "none")
