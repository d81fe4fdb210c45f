"""The hours of study that a GCS row records."""

from decimal import Decimal

from drillyard.exchange.gcs.file_format import Study
from drillyard.exchange.sheets.sheet import as_decimal

WORTH_OF_AN_HOUR = {"job": 0.25, "self": 0.5, "teacher": 1, "intensive": 2}
MOST_STUDY_HOURS = 1_000_000
MOST_DIGITS_OF_HOURS = 4


def learning_hours(study: list[Study]) -> Decimal:
    hours = sum(each.hours * WORTH_OF_AN_HOUR.get(each.type, WORTH_OF_AN_HOUR["self"]) for each in study)
    return as_decimal(min(hours, MOST_STUDY_HOURS))


def hours_per_point(hours_needed: str | int) -> int | None:
    """None for the usual number."""
    hours = str(hours_needed)
    if not hours.isdecimal() or len(hours) > MOST_DIGITS_OF_HOURS:
        return None
    return int(hours) or None
