"""The two Textual apps that speed is measured against. Neither has rules or saves anything.

python baselines.py floor    one line of text: the least that Textual can cost
python baselines.py stock    the usual way to build a queue: `d` moves 50 DataTable rows on a day
"""

import sys

from textual.app import App, ComposeResult
from textual.widgets import Static


class Floor(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("Day 0")


def stock() -> App[None]:
    from textual.widgets import DataTable, Footer

    class Stock(App[None]):
        BINDINGS = [("d", "advance", "Advance day"), ("q", "quit", "Quit")]
        day = 0

        def compose(self) -> ComposeResult:
            yield Static("Day 0", id="day")
            yield DataTable(cursor_type="row")
            yield Footer()

        def on_mount(self) -> None:
            table = self.query_one(DataTable)
            for name in ("Student", "Skill", "Method", "Teacher", "Progress", "Next roll"):
                table.add_column(name, key=name, width=16)
            for row in range(50):
                table.add_row(f"Student {row}", "Climbing", "study", "Scholar", "0", "7", key=str(row))

        def action_advance(self) -> None:
            self.day += 1
            self.query_one("#day", Static).update(f"Day {self.day}")
            table = self.query_one(DataTable)
            for row in range(50):
                table.update_cell(str(row), "Progress", str(self.day + row))
                table.update_cell(str(row), "Next roll", str(7 - (self.day + row) % 7))

    return Stock()


if __name__ == "__main__":
    (stock() if sys.argv[1:] == ["stock"] else Floor()).run()
