"""What the campaign's screen asks of each of its pages."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from drillyard.app.context import ScreenContext
from drillyard.app.styled_text import DIM, Line, block, paragraph
from drillyard.base.text import fold
from drillyard.views.log import EventRow


class Selection(NamedTuple):
    """What the cursor and the marks give to a command."""

    character: str = ""
    skill: str = ""
    party: tuple[str, ...] = ()
    on_sheet: bool = False  # The skill is a sheet's row, so a new command may be meant for it.
    keys: dict[str, str] = {}


class Page(ABC):
    title: str
    scopes: tuple[str, ...]  # One for each pane with keys of its own. Commands name them in their hotkeys.
    own_keys: tuple[tuple[str, str], ...] = ()
    filter_hint = "Words that a row must contain."
    news_height = 5

    def __init__(self, context: ScreenContext) -> None:
        self.context = context
        self.filter = ""
        self.words: tuple[str, ...] = ()

    @property
    def scope(self) -> str:
        return self.scopes[0]

    @property
    def moves(self) -> tuple[tuple[str, str], ...]:
        """Those of its own keys that the footer offers now."""
        return self.own_keys

    @abstractmethod
    def refresh(self) -> None:
        """Take the rows from the session's present view."""

    def refresh_in_place(self) -> None:
        """After a change that this user may not see, which must move no cursor and restart no search."""
        self.refresh()

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]: ...

    @abstractmethod
    async def press(self, key: str) -> bool:
        """False for a key that is not this screen's."""

    def selection(self) -> Selection:
        return Selection()

    def explain(self) -> Iterable[str]:
        """The rule behind the selected row."""
        return ()

    def follow(self, event: EventRow) -> None:  # noqa: B027
        """Move to what the user's own command was about."""

    def set_filter(self, text: str) -> None:
        self.filter, self.words = text, tuple(fold(text).split())
        self.refresh()

    def admits(self, *texts: str) -> bool:
        return all(word in fold(" ".join(texts)) for word in self.words)

    def empty(self, advice: str, width: int, height: int) -> list[Line]:
        text = f'Nothing matches "{self.filter}". Escape clears the filter.' if self.filter else advice
        return block([(), *paragraph(text, width, DIM)], height)
