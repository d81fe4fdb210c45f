"""The house rules."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.pages.page import Page, Selection
from drillyard.app.styled_text import BOLD, PLAIN, Line, block, paragraphs, rule
from drillyard.app.table import Column, Table, cells, heading, widths
from drillyard.views.house_rules import HouseRuleRow

COLUMNS = (Column("House rule", 25), Column("Value", 9, 12), Column("Meaning", 43, 90))
DETAIL_HEIGHT = 3


class RulesPage(Page):
    title, scopes = "Rules", ("rules",)
    own_keys = (("/", "Filter"),)
    news_height = 3

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.table = Table()
        self.rules: list[HouseRuleRow] = []

    def refresh(self) -> None:
        rules = self.context.session.view.house_rules()
        self.rules = [each for each in rules if each.is_relevant and self.admits(each.name, each.help)]
        self.table.resize(len(self.rules))

    async def press(self, key: str) -> bool:
        return self.table.move(key)

    def selection(self) -> Selection:
        return Selection(keys={each.name: each.text for each in self.rules[self.table.cursor :][:1]})

    def explain(self) -> Iterator[str]:
        for each in self.rules[self.table.cursor :][:1]:
            yield f"{each.help} It takes {each.hint}; the default is {each.default}."

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.rules:
            return self.empty("", width, height)
        sizes, detail = widths(COLUMNS, width), DETAIL_HEIGHT if height > 3 * DETAIL_HEIGHT else 0

        def row(index: int) -> list[tuple[str, Style]]:
            each = self.rules[index]
            value = each.text
            shown, style = (value, PLAIN) if value == each.default else (f"{value} *", BOLD)
            return [(cells([each.name, shown, each.help], sizes), style)]

        rows = self.table.draw(row, width, height - 1 - detail)
        return [
            heading(COLUMNS, sizes),
            *rows,
            *block([rule(width, self.table.position()), *paragraphs(self.explain(), width)], detail),
        ]
