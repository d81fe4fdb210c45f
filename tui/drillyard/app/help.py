"""The text of `?`: the keys of this screen, and the rule behind the selected row."""

from collections.abc import Sequence

from drillyard.app import hotkeys
from drillyard.app.ink import BLANK, BOLD, DIM, KEY, PLAIN, Line, fit, paragraphs
from drillyard.app.pages.page import Page
from drillyard.commands.permissions import may_use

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
    verbs, actor = page.seat.host.game.verbs, page.seat.actor
    own = hotkeys.hints(verbs, actor, page.scope, general=False) + [
        pair for pair in page.own_keys if pair not in hotkeys.GENERAL_KEYS
    ]
    explained = paragraphs(page.explain(), width)
    others = sorted(verb for verb, each in verbs.items() if may_use(actor, each) and not each.hotkeys)
    return [
        *explained,
        *([BLANK] if explained else []),
        *key_grid("On this screen", own, width),
        *key_grid(
            "Everywhere",
            [*hotkeys.hints(verbs, actor, page.scope, general=True), *hotkeys.GENERAL_KEYS],
            width,
        ),
        *paragraphs(
            [f"Only at the : prompt: {', '.join(others)}. Type help VERB there for any command."], width, DIM
        ),
    ]
