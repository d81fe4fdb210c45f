"""Changing house rules."""

from collections.abc import Iterator
from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.draft import Draft
from drillyard.rules.params import Given, Param
from drillyard.rules.wording import fold
from drillyard.rules.world import HOUSE_RULES


def house_rules(campaign: Campaign) -> Iterator[tuple[Param[Any], str]]:
    """Each house rule, with its value in this campaign."""
    for name, rule in sorted(HOUSE_RULES.items()):
        yield rule, campaign.state.house_rules.get(name, rule.default)


def change_house_rules(draft: Draft, given: Given) -> None:
    given.allow_only(HOUSE_RULES.values(), "rule")
    values = dict(draft.state.house_rules)
    for rule, before in house_rules(draft):
        if rule in given:
            value = rule.default if fold(given.texts[rule.key]) == "default" else rule.kind.show(given[rule])
            values[rule.name] = value
            draft.log("rule", f"House rule {rule.name} is {value} from now on; it was {before}.")
    draft.put_house_rules(
        {name: value for name, value in values.items() if value != HOUSE_RULES[name].default}
    )
