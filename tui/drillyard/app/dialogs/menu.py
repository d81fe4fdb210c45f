"""A short list of things to do, of which one is chosen."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from textual.widget import Widget

from drillyard.app.base_app import key
from drillyard.app.dialogs.dialog import Dialog, KeyButton
from drillyard.app.dialogs.sizes import show_whole
from drillyard.app.key_gate import Action
from drillyard.app.styled_text import BOLD, MUTED
from drillyard.app.widgets.columns import Row, column_for
from drillyard.app.widgets.long_table import LongTable

OTHER_LINES = 8


class MenuItem(NamedTuple):
    """The action closes the dialog, unless it is refused."""

    label: str
    about: str
    action: Action


class Menu(Dialog):
    """Enter or a click does the selected item."""

    BINDINGS = [key("enter", "choose"), key("q", "close")]

    def __init__(self, title: str, items: Sequence[MenuItem]) -> None:
        super().__init__()
        self._title = title
        self._items = items
        self._rows = [Row([[(each.label, BOLD)], [(each.about, MUTED)]]) for each in items]
        labels = column_for("", (each.label for each in items), 20, 40)._replace(wraps=True)
        about = column_for("", (each.about for each in items), 10, 10)._replace(fills=True, wraps=True)
        self._columns = [labels, about]
        self.table = LongTable("menu", clicks_to_choose=1)

    def compose_body(self) -> Iterable[Widget]:
        return self.table, self.notes

    def buttons(self) -> Sequence[KeyButton]:
        return KeyButton("Choose", "enter", is_main=True), KeyButton("Cancel", "escape")

    async def prepare(self) -> None:
        self.set_focus(self.table)

    def draw(self) -> None:
        self.set_titles(self._title, [("Enter", "Choose"), ("↑↓", "Move"), ("Esc", "Cancel")])
        show_whole(self.table, self._columns, self._rows, OTHER_LINES)
        self.show_notes(())

    async def action_choose(self) -> None:
        await self._items[self.table.cursor.index].action()
