"""The ledger: each character's totals, and the lines behind the selected one's."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.ink import Line, rule
from drillyard.app.pages.people import PeoplePage
from drillyard.app.seat import Seat
from drillyard.app.table import Column, cells, heading, plain, widths
from drillyard.app.window import Window
from drillyard.campaign import accounts
from drillyard.campaign.history.records import Entry
from drillyard.rules.model import Character
from drillyard.base.text import coins, number

TOTALS = (
    Column("Character", 14, 28),
    *(Column(title, 11, 18) for title in ("Money in", "Money out", "Purse")),
    *(Column(title, 8, 12) for title in ("Pts in", "Pts out", "Pts left")),
)
ENTRIES = (Column("Days", 13), Column("Amount", 14, 20), Column("For", 48, 110))


class LedgerPage(PeoplePage):
    title, scopes = "Ledger", ("ledger",)
    own_keys = (("Tab", "Entries"), ("/", "Filter"))
    news_height = 3

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._windows: dict[str, Window[Entry]] = {}

    def refresh(self) -> None:
        super().refresh()
        self._windows = {}

    def _window(self, character: Character) -> Window[Entry]:
        if character.id not in self._windows:
            view = self.seat.view
            window = Window(
                view.book.entries,
                view.book.mark.entries,
                lambda stretch: accounts.matches(view, stretch, character.id),
                extra=[run for run in accounts.open_runs(view) if run.character == character.id],
            )
            self._windows = {character.id: window}
        return self._windows[character.id]

    def move_inside(self, key: str) -> bool:
        return bool(self.selected and self._window(self.selected).move(key))

    def explain(self) -> Iterator[str]:
        yield "A daily amount is one line while it stays the same. Without a purse, he can always pay."

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.selected:
            return self.empty("The ledger is empty until there is someone on the roster.", width, height)
        sizes, entry_sizes = widths(TOTALS, width), widths(ENTRIES, width)
        window = self._window(self.selected)
        if window.searching:
            self.seat.later(window, window.search)

        def totals(index: int) -> list[tuple[str, Style]]:
            each = self.people[index]
            purse = "none" if each.money is None else coins(each.money)
            points = map(number, (each.points_in, each.points_out, each.points))
            return plain(
                cells([each.name, coins(each.money_in), coins(each.money_out), purse, *points], sizes)
            )

        def entry(index: int) -> list[tuple[str, Style]]:
            line = window.rows[index][1]
            return plain(
                cells([accounts.span(line), accounts.signed(line), accounts.purpose(line)], entry_sizes)
            )

        rows = min(len(self.people), (height - 3) // 2)
        return [
            heading(TOTALS, sizes),
            *self.table.draw(totals, width, rows, focused=not self.inside),
            rule(width, f"{self.selected.name}  {self.table.position()}".strip()),
            heading(ENTRIES, entry_sizes),
            *window.table.draw(entry, width, height - rows - 3, focused=self.inside or None),
        ]
