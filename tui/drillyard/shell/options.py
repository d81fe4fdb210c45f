"""The options of the command line, as distinct from the words of its command."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from drillyard.base.errors import Misunderstood

CAMPAIGN = "--campaign"
GUEST = "--as"
JSON = "--json"
VERSION = "--version"
HELP = "--help"

LONG_FORMS = {"-c": CAMPAIGN, "-h": HELP}
VALUES_NEEDED = {CAMPAIGN: "a campaign's name or path", GUEST: "a player's name"}
FLAGS = (JSON, VERSION, HELP)
LOOKS_LIKE_AN_OPTION = re.compile(r"--[a-z]\S*")


class Options(NamedTuple):
    """What the words that begin with a dash ask for."""

    campaign: str | None
    guest: str | None
    json: bool
    version: bool
    help: bool

    def refuse_json(self, what: str) -> None:
        if self.json:
            raise Misunderstood(f"{what} prints no JSON. Leave out --json.")

    def refuse_guest(self, what: str) -> None:
        if self.guest is not None:
            raise Misunderstood(f"{what} is not something that a player gets. Leave out --as.")

    def refuse_json_and_guest(self, what: str) -> None:
        self.refuse_json(what)
        self.refuse_guest(what)


def read_arguments(arguments: Sequence[str]) -> tuple[Options, list[str]]:
    """The options, and the other words.

    Only whole words are options, so that a note may say `-cold`. argparse would take that for `-c old`.
    """
    values: dict[str, str] = {}
    flags: set[str] = set()
    words: list[str] = []
    remaining = iter(arguments)
    for word in remaining:
        option = LONG_FORMS.get(word, word)
        before_equals, _, after_equals = word.partition("=")
        if word == "--":
            words += remaining
        elif option in FLAGS:
            flags.add(option)
        elif option in VALUES_NEEDED:
            value = next(remaining, None)
            if value is None:
                raise Misunderstood(f"{word} needs {VALUES_NEEDED[option]}. Try drillyard --help.")
            values[option] = value
        elif before_equals in VALUES_NEEDED:
            values[before_equals] = after_equals
        elif LOOKS_LIKE_AN_OPTION.fullmatch(word):
            raise Misunderstood(
                f"There is no option {word}; keys are written key=value. Try drillyard --help."
            )
        else:
            words.append(word)
    options = Options(
        campaign=values.get(CAMPAIGN),
        guest=values.get(GUEST),
        json=JSON in flags,
        version=VERSION in flags,
        help=HELP in flags,
    )
    return options, words
