"""The keys of the declared commands: which apply on a screen, and what the selection gives them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from drillyard.commands.declaration import Command, Hotkey


class Selection(NamedTuple):
    """What the cursor and the marks give to a command."""

    character: str = ""
    skill: str = ""
    party: tuple[str, ...] = ()
    on_sheet: bool = False  # The skill is a sheet's row, so a new command may be meant for it.
    keys: Mapping[str, str] = {}
    is_of_log: bool = False  # It names a roll that was made.


def bound(verbs: Mapping[str, Command], scope: str) -> Iterator[tuple[Hotkey, Command]]:
    """This pane's own keys, then those of every page."""
    for page in (scope, ""):
        yield from ((key, each) for each in verbs.values() for key in each.hotkeys if key.page == page)


def labels(verbs: Mapping[str, Command], scope: str) -> dict[str, str]:
    """By key, for one pane, or with an empty scope for every page."""
    found: dict[str, list[str]] = {}
    for command in verbs.values():
        for hotkey in command.hotkeys:
            if hotkey.page == scope:
                found.setdefault(hotkey.key, []).append(hotkey.label)
    return {key: "/".join(words) for key, words in found.items()}


def texts_for(command: Command, hotkey: Hotkey, selection: Selection) -> dict[str, str]:
    """The names that the selected row supplies."""
    texts = dict(selection.keys) if hotkey.page else {}
    character = selection.character
    for parameter in command.names:
        names_own_skill = parameter.source in ("own skill", "training")
        if parameter.source in ("character", "party") and character:
            party = ",".join(selection.party) if parameter.source == "party" else ""
            texts[parameter.key] = party or character
            character = ""
        elif names_own_skill or (parameter.source == "skill" and selection.on_sheet):
            texts[parameter.key] = "" if selection.party else selection.skill
    return {key: text for key, text in (texts | dict(hotkey.preset)).items() if text}
