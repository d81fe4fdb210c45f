"""What Ctrl+P offers: our own commands only, found by what they do."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider

from drillyard.app import hotkeys
from drillyard.app.base_app import BaseApp
from drillyard.app.key_gate import Action
from drillyard.app.pages.page import Page
from drillyard.app.themes import THEME_TITLES
from drillyard.base.text import fold
from drillyard.session.labels import SEARCH_WORDS, verb_title


class Entry(NamedTuple):
    """One thing that can be done."""

    title: str
    help: str
    action: Action
    keys: str = ""
    words: str = ""  # By which it is found, besides its title.

    @property
    def prompt(self) -> Text:
        return Text.assemble(self.title, (f"   {self.keys}" * bool(self.keys), "not bold italic"))

    def score(self, query: str) -> float:
        """A word that is found in the title counts most, and one in the help least. All must be found."""
        return min(map(self._score_of_word, fold(query).split()), default=0)

    def _score_of_word(self, word: str) -> int:
        for score, text in ((3, self.title), (2, self.words), (1, self.help)):
            if f" {word}" in f" {fold(text)}":
                return score
        return 0

    @property
    def summary(self) -> str:
        """The first sentence of its help. The palette reads that as markup, so it has no brackets."""
        first, stop, _ = self.help.partition(". ")
        return (first + stop).strip().replace("[", "(").replace("]", ")")


class Commands(Provider):
    """The verbs that this user is offered, the pages and the themes."""

    def _entries(self) -> Iterator[Entry]:
        app = self.app
        page = self.screen
        if isinstance(page, Page):
            yield from _page_entries(page)
        for name, title in THEME_TITLES.items():
            choose = partial(app.run_action, f"choose_theme('{name}')")
            yield Entry(f"Theme: {title}", "It is remembered for you.", choose, words="colours colors")

    def _queued(self, entry: Entry) -> partial[None]:
        assert isinstance(self.app, BaseApp)
        return partial(self.app.act, entry.action)

    async def discover(self) -> Hits:
        """What has a key is needed most often, and comes first."""
        for entry in sorted(self._entries(), key=lambda each: not each.keys):
            yield DiscoveryHit(entry.prompt, self._queued(entry), entry.title, entry.summary)

    async def search(self, query: str) -> Hits:
        for entry in self._entries():
            if score := entry.score(query):
                yield Hit(score, entry.prompt, self._queued(entry), entry.title, entry.summary)


def _page_entries(page: Page) -> Iterator[Entry]:
    session = page.session
    for verb, command in session.offered_verbs.items():
        keys = " ".join(dict.fromkeys(key.key for key, _ in hotkeys.bound({verb: command}, page.scope)))
        choose = partial(page.actions.choose, command, page.scope, page.selection())
        yield Entry(verb_title(command), command.help, choose, keys, f"{verb} {SEARCH_WORDS.get(verb, '')}")
    for kind in page.kinds:
        show = partial(page.app.run_action, f"show_page('{kind.KEY}')")
        yield Entry(f"Go to {kind.TITLE}", "Show that screen.", show, kind.KEY)
    for binding in [*page.own_keys(), *page.general_keys()]:
        if binding.key not in ("enter", "escape"):
            press = partial(page.run_action, binding.action)
            yield Entry(binding.description, "", press, page.app.get_key_display(binding))
