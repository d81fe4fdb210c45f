"""The keys of the declared commands: which apply on a screen, and what the selection gives them."""

from collections.abc import Iterator, Mapping

from drillyard.app.pages.page import Selection
from drillyard.commands.declaration import Command, Hotkey

GENERAL_KEYS = (
    ("1-6", "Change screen"),
    ("↑↓ j k", "Move"),
    ("Enter", "Same as e"),
    ("/", "Filter"),
    (":", "Type a command"),
    ("C", "Continue a run"),
    ("v", "Latest news, whole"),
    ("Esc", "Back out"),
    ("?", "Help"),
    ("q", "Quit"),
)
FIRST_KEYS = "aespx"


def bound(verbs: Mapping[str, Command], scope: str) -> Iterator[tuple[Hotkey, Command]]:
    """This screen's own keys, then those of every screen."""
    for page in (scope, ""):
        yield from ((key, each) for each in verbs.values() for key in each.hotkeys if key.page == page)


def _prominence(hotkey: Hotkey) -> int:
    """The footer has room for few, and the keys that add, edit and remove come first."""
    return FIRST_KEYS.index(hotkey.key) if hotkey.page and hotkey.key in FIRST_KEYS else len(FIRST_KEYS)


def hints(verbs: Mapping[str, Command], scope: str, *, general: bool) -> list[tuple[str, str]]:
    labels: dict[str, list[str]] = {}
    for hotkey, _ in sorted(bound(verbs, scope), key=lambda pair: _prominence(pair[0])):
        if general != bool(hotkey.page):
            labels.setdefault(hotkey.key, []).append(hotkey.label)
    return [(key, "/".join(words)) for key, words in labels.items()]


def texts_for(command: Command, hotkey: Hotkey, selection: Selection) -> dict[str, str]:
    """The names that the selected row supplies."""
    texts, character = dict(selection.keys) if hotkey.page else {}, selection.character
    for parameter in command.names:
        if parameter.source in ("character", "party") and character:
            texts[parameter.key] = (parameter.source == "party" and ",".join(selection.party)) or character
            character = ""
        elif parameter.source in ("own skill", "training") or (
            parameter.source == "skill" and selection.on_sheet
        ):
            texts[parameter.key] = "" if selection.party else selection.skill
    return {key: text for key, text in (texts | dict(hotkey.preset)).items() if text}
