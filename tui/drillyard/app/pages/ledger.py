"""The ledger: each character's totals, and the lines behind the selected one's."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.nearby_rows import NearbyRows
from drillyard.app.pages.people import PeoplePage
from drillyard.app.styled_text import Line, rule
from drillyard.app.table import Column, cells, heading, plain, widths
from drillyard.base.text import number
from drillyard.views.ledger import EntryRow
from drillyard.views.roster import CharacterRow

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

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self._entries: dict[str, NearbyRows[EntryRow]] = {}

    def refresh(self) -> None:
        super().refresh()
        self._entries = {}

    def refresh_in_place(self) -> None:
        """The rows that it holds are still the whole of what this user may see."""

    def _nearby(self, character: CharacterRow) -> NearbyRows[EntryRow]:
        if character.id not in self._entries:
            ledger = self.context.session.view.ledger

            def is_theirs(row: EntryRow) -> bool:
                return row.character_id == character.id

            nearby = NearbyRows(
                ledger.length,
                lambda indexes, backward: ledger.pages(indexes, is_theirs, backward=backward),
                extra=list(filter(is_theirs, ledger.still_running())),
            )
            self._entries = {character.id: nearby}
        return self._entries[character.id]

    def move_inside(self, key: str) -> bool:
        return bool(self.selected and self._nearby(self.selected).move(key))

    def explain(self) -> Iterator[str]:
        yield "A daily amount is one line while it stays the same. Without a purse, they can always pay."

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.selected:
            return self.empty("The ledger is empty until there is someone on the roster.", width, height)
        sizes, entry_sizes = widths(TOTALS, width), widths(ENTRIES, width)
        nearby = self._nearby(self.selected)
        if nearby.searching:
            self.context.session.idle_work.request(nearby, nearby.search)

        def totals(index: int) -> list[tuple[str, Style]]:
            each = self.people[index]
            purse = "none" if each.money is None else each.show_money(each.money)
            points = map(number, (each.points_in, each.points_out, each.points))
            return plain(
                cells(
                    [
                        each.name,
                        each.show_money(each.money_in),
                        each.show_money(each.money_out),
                        purse,
                        *points,
                    ],
                    sizes,
                )
            )

        def entry(index: int) -> list[tuple[str, Style]]:
            line = nearby.rows[index][1]
            return plain(cells([line.span, line.signed_amount, line.description], entry_sizes))

        rows = min(len(self.people), (height - 3) // 2)
        return [
            heading(TOTALS, sizes),
            *self.table.draw(totals, width, rows, focused=not self.inside),
            rule(width, f"{self.selected.name}  {self.table.position()}".strip()),
            heading(ENTRIES, entry_sizes),
            *nearby.table.draw(entry, width, height - rows - 3, focused=self.inside or None),
        ]
