"""The keys of `forecast` and `plan`."""

from drillyard.campaign.enrolment import UNTIL
from drillyard.rules.params import Param
from drillyard.rules.values import DAYS, PRICE, OrNone, Verbatim

GOAL = Param(UNTIL.name, Verbatim("a level, or next", "next"), "The level to reach.", "next")
BY = Param("by", OrNone(DAYS), "A deadline, in days from today.", "none")
BUDGET = Param("budget", OrNone(PRICE), "The most that it may cost.", "none")
