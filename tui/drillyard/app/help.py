"""The text of `?`: the keys of this screen, and the rule behind the selected row."""

from collections.abc import Sequence

from drillyard.app import hotkeys
from drillyard.app.pages.page import Page
from drillyard.app.styled_text import BLANK, BOLD, DIM, KEY, PLAIN, Line, fit, paragraphs

KEY_COLUMN = 26


def key_grid(title: str, keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    across = max(1, (width - 1) // KEY_COLUMN)
    rows = (keys[start : start + across] for start in range(0, len(keys), across))
    grid: list[Line] = [
        [span for key, label in row for span in ((f" {key:>6} ", KEY), (fit(label, KEY_COLUMN - 8), PLAIN))]
        for row in rows
    ]
    return [[(f" {title}", BOLD)], *grid] if keys else []


def help_lines(page: Page, width: int) -> list[Line]:
    verbs = page.context.session.offered_verbs
    own = hotkeys.hints(verbs, page.scope, general=False) + [
        pair for pair in page.own_keys if pair not in hotkeys.GENERAL_KEYS
    ]
    explained = paragraphs(page.explain(), width)
    others = sorted(verb for verb, each in verbs.items() if not each.hotkeys)
    return [
        *explained,
        *([BLANK] if explained else []),
        *key_grid("On this screen", own, width),
        *key_grid(
            "Everywhere",
            [*hotkeys.hints(verbs, page.scope, general=True), *hotkeys.GENERAL_KEYS],
            width,
        ),
        *paragraphs(
            [f"Only at the : prompt: {', '.join(others)}. Type help VERB there for any command."], width, DIM
        ),
    ]
