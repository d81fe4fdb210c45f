"""What could come next in a line that is being typed."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.language import Command, Word, parse, quote, split_line
from drillyard.campaign.offers import keys_for, offers
from drillyard.play.permissions import may_use
from drillyard.rules.errors import Refusal
from drillyard.rules.params import Given
from drillyard.rules.wording import fold


class Completion(NamedTuple):
    start: int  # Where the word being typed begins.
    words: list[str]  # Each could replace it, and ends with a space if it is whole.
    hint: str


def last_word_start(text: str) -> int:
    quoted, start = False, 0
    for place, character in enumerate(text):
        quoted ^= character == '"'
        if character.isspace() and not quoted:
            start = place + 1
    return start


def complete(text: str, campaign: Campaign, verbs: Mapping[str, Command]) -> Completion:
    start = last_word_start(text)
    allowed = {verb: each for verb, each in verbs.items() if may_use(campaign.actor, each)}
    key, equals, typed = text[start:].replace('"', "").rpartition("=")
    try:
        words = split_line(text[:start])
        if not words:
            found = [verb for verb in sorted(allowed) if verb.startswith(fold(typed))]
            hint = allowed[found[0]].help if typed and found else "Tab completes. Up recalls. Try help."
            return Completion(start, [f"{verb} " for verb in found], hint)
        command, given = parse(words, allowed)
    except Refusal as refusal:
        return Completion(start, [], str(refusal))
    keys = keys_for(campaign, command, given) or list(command.keys)
    if equals:
        param = next((each for each in keys if each.key == fold(key)), None)
        values = (
            _starting(offers(campaign, param, Given({**given.texts, param.key: typed})), typed)
            if param
            else []
        )
        return Completion(
            start,
            [f"{quote(key)}={_whole(value)}" for value in values],
            param.help if param else command.usage,
        )
    candidates = list(_names(campaign, command, given, words, typed))
    if all(name in given for name in command.names if name.required):
        unused = [each.name for each in keys if each not in given]
        candidates += [f"{quote(name)}=" for name in _starting(unused, typed)]
    names = (name.name if name.required else f"[{name.name}]" for name in command.names)
    return Completion(start, candidates, f"{' '.join([command.verb, *names])}: {command.help}")


def _names(
    campaign: Campaign, command: Command, given: Given, words: list[Word], typed: str
) -> Iterator[str]:
    place = sum(word.key is None for word in words) - 1
    if command.rest:
        place = min(place, len(command.names) - 1)
    for param in command.names[place : place + 1]:
        earlier, comma, typed = typed.rpartition(",") if param.source == "party" else ("", "", typed)
        for value in _starting(offers(campaign, param, Given({**given.texts, param.key: typed})), typed):
            yield _whole(earlier + comma + value)


def _starting(values: list[str], typed: str) -> list[str]:
    return [value for value in values if fold(value).startswith(fold(typed))]


def _whole(value: str) -> str:
    return quote(value) if value.endswith("/") else f"{quote(value)} "
