"""The differences from the release that were made on purpose. Each rule is named for its fault."""

import re
from typing import Any, NamedTuple

ABSENT = "(absent)"


class Difference(NamedTuple):
    """One value of a report that is not the release's."""

    report: str
    field: str
    old: Any
    new: Any
    new_record: dict  # The object that has the field.


def differences(report, old, new, field="", record=None):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(report, old.get(key, ABSENT), new.get(key, ABSENT), key, new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for old_item, new_item in zip(old, new, strict=True):
            yield from differences(report, old_item, new_item, field, record)
    elif old != new:
        yield Difference(report, field, old, new, record)


def an_award_says_what_was_lacking(difference):
    if difference.field != "text":
        return False
    return (
        re.sub(r" of the [^a]+ asked, lacking \S+?( points?)?(?=\.( |$))", "", difference.new)
        == difference.old
    )


def a_reroll_that_lowers_a_level_has_levels(difference):
    is_new_field = difference.field == "levels" and difference.old == ABSENT
    return is_new_field and difference.new_record["kind"] in ("roll", "ruling")


RULES = (an_award_says_what_was_lacking, a_reroll_that_lowers_a_level_has_levels)


def rule_that_allows(difference):
    """Its name, or None."""
    return next((rule.__name__ for rule in RULES if rule(difference)), None)
