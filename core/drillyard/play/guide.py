"""Help on the commands, and the listing and changing of house rules."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.house import change_house_rules, house_rules
from drillyard.campaign.language import Command, Hotkey, Word, command, parse
from drillyard.campaign.records import Event
from drillyard.campaign.reply import Reply
from drillyard.play.desk import Desk
from drillyard.play.permissions import may_use
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.registry import METHODS_OF, SYSTEMS
from drillyard.rules.values import NAME

VERB = name_param("VERB", NAME, "The command to explain.", required=False)


def explain(declared: Command) -> Iterator[str]:
    yield declared.usage
    yield declared.help
    for param in (*declared.names, *declared.keys):
        name = param.name if param.positional else f"{param.name}="
        yield f"  {name}  {param.help}"


def rule_behind(campaign: Campaign, event: Event) -> Iterator[str]:
    """The rule that an event came from, in a few sentences."""
    character = campaign.state.characters.get(event.character or "")
    for system in [character.system] if character else SYSTEMS:
        if method := METHODS_OF[system].get(event.rule):
            yield f"{method.title}. {method.help}"
            return
        if play_rule := SYSTEMS[system].play_rules.get(event.rule):
            yield play_rule.help
            return


def summarise(commands: list[Command]) -> Iterator[str]:
    return (f"{each.verb:<14} {each.help}" for each in commands)


@command(
    "help",
    "List the commands, or explain one.",
    works_on="desk",
    names=(VERB,),
    access="everyone",
    read_only=True,
)
def help_(desk: Desk, given: Given) -> Reply:
    if VERB in given:
        return Reply(list(explain(parse([Word(None, given[VERB])], desk.verbs).command)))
    return Reply(list(summarise([each for each in desk.verbs.values() if may_use(desk.actor, each)])))


def _rule_line(rule: Param[Any], value: str) -> str:
    setting = f"{rule.name}={value}"
    default = "" if value == rule.default else f" (default {rule.default})"
    return f"{setting:<30} {rule.help}{default}"


def _rule_keys(campaign: Campaign, given: Given) -> list[Param[Any]]:
    rules = [rule.at(rule.read(value)) for rule, value in house_rules(campaign)]
    return [rule for rule in rules if rule in given] or rules


@command(
    "rule",
    "List the house rules, or change them with KEY=VALUE. The value default puts one back.",
    works_on="desk",
    tailor=_rule_keys,
    hotkeys=(Hotkey("e", "rules", "Change"),),
    access="everyone",
)
def rule(desk: Desk, given: Given) -> Reply:
    if not given.texts:
        rules = list(house_rules(desk.book.campaign))
        return Reply([_rule_line(*pair) for pair in rules], [{r.name: r.read(value) for r, value in rules}])
    if not desk.actor.is_gm:
        raise Refusal("Only the GM can change a house rule.")
    return desk.step(replace(rule, run=change_house_rules).line(given.texts))
