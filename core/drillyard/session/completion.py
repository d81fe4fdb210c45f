"""What could come next in a line that is being typed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import fold
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.declaration import Command, Invocation, quote
from drillyard.commands.parameters import ON
from drillyard.commands.parser import parse
from drillyard.commands.permissions import offered_verbs
from drillyard.commands.words import split_line
from drillyard.session.choices import choices_for, keys_for

FIRST_HINT = "Tab completes. Up recalls. Try help."


class Completion(NamedTuple):
    """The words that could stand where the cursor is."""

    start: int  # Where the word being typed begins.
    words: list[str]  # Each could replace it, and ends with a space if it is whole.
    hint: str


def complete(text: str, lookup: CampaignLookup, verbs: Mapping[str, Command]) -> Completion:
    """`text` is the line as far as the cursor."""
    start = _last_word_start(text)
    offered = offered_verbs(verbs, lookup.actor, lookup.systems_in_play())
    key, equals, typed = text[start:].replace('"', "").rpartition("=")
    try:
        words = split_line(text[:start])
        if not words:
            return _complete_verb(start, typed, offered)
        invocation = parse(words, offered_verbs(verbs, lookup.actor, lookup.ruleset.systems.values()))
    except Refusal as refusal:
        return Completion(start, [], str(refusal))
    if equals:
        return _complete_value(start, lookup, invocation, key, typed)
    command, arguments = invocation
    names_typed = sum(word.key is None for word in words[1:])
    candidates = list(_names(lookup, invocation, names_typed, typed))
    if all(name in arguments for name in command.names if name.required):
        unused = [each.name for each in _keys(lookup, invocation) if each not in arguments]
        candidates += [f"{quote(name)}=" for name in _starting_with(typed, unused)]
    return Completion(start, candidates, f"{command.synopsis}: {command.help}")


def _last_word_start(text: str) -> int:
    start = 0
    in_quotes = False
    for index, character in enumerate(text):
        if character == '"':
            in_quotes = not in_quotes
        elif character.isspace() and not in_quotes:
            start = index + 1
    return start


def _complete_verb(start: int, typed: str, offered: Mapping[str, Command]) -> Completion:
    found = _starting_with(typed, sorted(offered))
    hint = offered[found[0]].help if typed and found else FIRST_HINT
    return Completion(start, [f"{verb} " for verb in found], hint)


def _keys(lookup: CampaignLookup, invocation: Invocation) -> list[Parameter[Any]]:
    """Until the names say which keys apply, all that the systems in play have."""
    command = invocation.command
    keys = keys_for(lookup, *invocation) or list(command.keys_in(lookup.systems_in_play()))
    has_a_past = lookup.actor.is_gm and lookup.state.day > 0
    return [*keys, ON] if command.takes_on and has_a_past else keys


def _complete_value(
    start: int, lookup: CampaignLookup, invocation: Invocation, key: str, typed: str
) -> Completion:
    parameter = next((each for each in _keys(lookup, invocation) if each.key == fold(key)), None)
    if parameter is None:
        return Completion(start, [], invocation.command.usage(lookup.systems_in_play()))
    values = _values(lookup, parameter, invocation.arguments, typed)
    return Completion(start, [f"{quote(key)}={_as_word(value)}" for value in values], parameter.help)


def _names(lookup: CampaignLookup, invocation: Invocation, names_typed: int, typed: str) -> Iterator[str]:
    command, arguments = invocation
    if command.rest:
        names_typed = min(names_typed, len(command.names) - 1)
    if names_typed >= len(command.names):
        return
    parameter = command.names[names_typed]
    earlier_members = ""
    if parameter.source == "party":
        members, comma, typed = typed.rpartition(",")
        earlier_members = members + comma
    for value in _values(lookup, parameter, arguments, typed):
        yield _as_word(earlier_members + value)


def _values(lookup: CampaignLookup, parameter: Parameter[Any], arguments: Arguments, typed: str) -> list[str]:
    so_far = Arguments({**arguments.texts, parameter.key: typed})
    return _starting_with(typed, choices_for(lookup, parameter, so_far))


def _starting_with(typed: str, values: Iterable[str]) -> list[str]:
    return [value for value in values if fold(value).startswith(fold(typed))]


def _as_word(value: str) -> str:
    """A folder is not whole yet, so no space follows it."""
    return quote(value) if value.endswith("/") else f"{quote(value)} "
