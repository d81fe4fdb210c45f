"""Keys and words to press at random."""

from drillyard.session.verbs import VERBS

# Random words must never be taken for a path or an address.
HARMLESS_VERBS = {
    verb: each
    for verb, each in VERBS.items()
    if each.access != "local"
    and verb not in ("serve", "invite", "import", "export", "run", "calendar")
    and not any(parameter.source == "file" for parameter in (*each.names, *each.keys))
}
MOVES = ["up", "down", "left", "right", "tab", "shift+tab", "pageup", "pagedown", "home", "end"]
HOTKEYS = [hotkey.key for each in HARMLESS_VERBS.values() for hotkey in each.hotkeys]
PAGE_KEYS = [*HOTKEYS, *MOVES, *"123456123456::::/?Cvg* dnnP", "enter", "escape", "ctrl+p"]
DIALOG_KEYS = [*MOVES, *["tab", "right", "enter"] * 5, "escape", "backspace", "delete", "ctrl+u", "ctrl+w"]
WORDS = [
    "Wren",
    "Osric",
    "all",
    "Shield",
    "Lore",
    "Good",
    "0",
    "3",
    "12",
    "-1",
    "1.5",
    "2w",
    '"',
    "=",
    "剣",
    " ",
]
