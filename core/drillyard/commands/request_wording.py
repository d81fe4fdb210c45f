"""What a player's command asks for, in words."""

from contextlib import suppress

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments
from drillyard.base.text import bracketed, fold, listing
from drillyard.base.value_types import PRICE
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.training_terms import METHOD, TEACHER, UNTIL, method_named
from drillyard.commands.declaration import Invocation
from drillyard.commands.parameters import is_hired_teacher
from drillyard.commands.party import characters_named
from drillyard.rules.characters import Character, Subject

# What follows "wants to", with the names after the character's own.
DEEDS = {
    "train": "learn {0}",
    "work": "work on {0}",
    "adjust": "change {0}",
    "pause": "pause {0}",
    "resume": "resume {0}",
    "stop": "give up {0}",
    "use": "use {0}",
    "apply": "try {0} in play",
    "buy": "spend points on {0}",
}


def request_in_words(lookup: CampaignLookup, invocation: Invocation) -> tuple[str, str]:
    """Who asks, and what they want to do. It holds only what the lookup's actor may see."""
    command, arguments = invocation
    whose, *names = [arguments.texts[name.key] for name in command.names if name in arguments]
    terms = dict(arguments.without([]).texts)
    if command.verb == "pay":
        return _payment(lookup, whose, names[0], names[1], terms)
    characters = characters_named(lookup, whose)
    first = characters[0]
    if names and command.verb != "work":
        with suppress(Refusal):
            names[0] = lookup.learner(first, names[0]).subject.name
    deed = DEEDS[command.verb].format(*names) if command.verb in DEEDS else " ".join([command.verb, *names])
    details = []
    if command.verb in ("train", "work"):
        deed += _teacher(lookup, terms.pop(TEACHER.key, ""))
        deed += _levels(lookup, first, names[0], terms.pop(UNTIL.key, ""))
        if terms.pop(METHOD.key, ""):
            subject = Subject(names[0], "work" if command.verb == "work" else "skill")
            details.append(_method_title(lookup, first, subject, arguments))
    return listing(each.name for each in characters), deed + _in_brackets(details, terms)


def _in_brackets(details: list[str], terms: dict[str, str]) -> str:
    details = details + [f"{key.replace('_', ' ')} {text}" for key, text in terms.items()]
    return bracketed(", ".join(details))


def _payment(
    lookup: CampaignLookup, payer: str, payee: str, amount: str, terms: dict[str, str]
) -> tuple[str, str]:
    is_from_fund = lookup.is_the_fund(payer)
    payers = [] if is_from_fund else characters_named(lookup, payer)
    system = lookup.ruleset.systems[payers[0].system if payers else lookup.state.system]
    with suppress(Refusal):
        amount = system.show_money(PRICE.parse(amount))
    source = " from the party fund" if is_from_fund else ""
    payee = "the party fund" if lookup.is_the_fund(payee) else payee
    who = listing(each.name for each in payers) or lookup.actor.name
    return who, f"pay {amount}{source} to {payee}{_in_brackets([], terms)}"


def _teacher(lookup: CampaignLookup, name: str) -> str:
    if not name:
        return ""
    if fold(name) == "self":
        return " alone"
    if not is_hired_teacher(lookup, name) or lookup.find_character(name):
        return f" with {name}"
    return " with an NPC" if fold(name) == "npc" else f" with a hired {name}"


def _levels(lookup: CampaignLookup, student: Character, subject_name: str, goal: str) -> str:
    if fold(goal) in ("", "next"):
        return ""
    if fold(goal) == "open":
        return ", with no end"
    with suppress(Refusal):
        level = lookup.ruleset.level_in_play(lookup.learner(student, subject_name))
        if level is not None:
            return f", {level} → {goal}"
    return f", up to {goal}"


def _method_title(lookup: CampaignLookup, student: Character, subject: Subject, arguments: Arguments) -> str:
    with suppress(Refusal):
        ruleset = lookup.with_rules_for(student.system, for_work=subject.kind == "work").ruleset
        return method_named(ruleset, student, arguments, subject).title
    return arguments[METHOD]
