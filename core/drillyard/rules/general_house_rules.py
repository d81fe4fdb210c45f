"""The house rules of time and money, which hold in every system."""

from typing import Any

from drillyard.base.parameters import Parameter
from drillyard.base.value_types import HOURS, Whole
from drillyard.rules.characters import Status
from drillyard.rules.settings import house_rule

USUAL_FREE_HOURS: dict[Status, int] = {"free": 10, "job": 4, "travel": 4, "adventure": 0}
FREE_HOURS = {
    status: house_rule(f"hours.{status}", HOURS, hours, f"Free hours a day with the status {status}.")
    for status, hours in USUAL_FREE_HOURS.items()
}
CLASS_SIZE = house_rule("class.size", Whole(1, 1_000), 12, "The most students in one class.")
WARNING_DAYS = house_rule(
    "purse.warning_days", Whole(0, 60), 7, "Warn so many days before a purse runs dry. 0 never warns."
)
GENERAL_HOUSE_RULES: tuple[Parameter[Any], ...] = (*FREE_HOURS.values(), CLASS_SIZE, WARNING_DAYS)
