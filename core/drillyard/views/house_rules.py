"""The house rules as rows."""

from typing import Any, NamedTuple

from drillyard.campaign.lookup import CampaignLookup
from drillyard.rules.ruleset import house_rules_of


class HouseRuleRow(NamedTuple):
    """One house rule, with its value in this campaign."""

    name: str
    text: str  # The value as it would be typed.
    value: Any
    default: str
    hint: str  # What it takes.
    help: str
    is_relevant: bool  # It belongs to a system in play, or the GM has changed it.


def house_rule_rows(lookup: CampaignLookup) -> list[HouseRuleRow]:
    """Every house rule of every system, in order of name."""
    changed = lookup.state.house_rules
    in_play = set(house_rules_of(lookup.systems_in_play()))
    return [
        HouseRuleRow(
            name=rule.name,
            text=changed.get(rule.name, rule.default),
            value=lookup.ruleset.settings.rule(rule),
            default=rule.default,
            hint=rule.type.hint,
            help=rule.help,
            is_relevant=rule in in_play or rule.name in changed,
        )
        for rule in lookup.ruleset.house_rules
    ]
