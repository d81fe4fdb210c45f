"""A page of text to read: help, or a report."""

from collections.abc import Callable

from drillyard.app.screen_stack import Dialog, ScreenStack
from drillyard.app.styled_text import Line, block, key_hints, rule
from drillyard.app.table import rows_moved

CLOSING_KEYS = ("escape", "q", "enter", "?", "v")


class Pager(Dialog):
    def __init__(self, stack: ScreenStack, title: str, lines: Callable[[int], list[Line]]) -> None:
        """`lines` lays the text out for a width."""
        self.stack, self.title, self.lay_out = stack, title, lines
        self.top, self.page, self.width = 0, 1, 0
        self.lines: list[Line] = []

    async def press(self, key: str) -> None:
        rows = rows_moved("pagedown" if key == " " else key, self.page, len(self.lines))
        if rows is not None:
            self.top += rows
            return
        self.stack.dismiss(self)
        if key not in CLOSING_KEYS and self.stack.base and not self.stack.dialogs:
            await self.stack.base.press(key)  # A key that help lists works from help.

    def draw(self, width: int, height: int) -> list[Line]:
        if width != self.width:
            self.lines, self.width = self.lay_out(width), width
        self.page = height - 1
        self.top = max(0, min(self.top, len(self.lines) - self.page))
        below = len(self.lines) - self.top - self.page
        title = self.title + (f"   ↓ {below} more lines" if below > 0 else "")
        return block([rule(width, title), *self.lines[self.top : self.top + self.page]], height)

    def footer(self, width: int) -> Line:
        return key_hints([("↑↓", "Scroll"), ("Space", "Next page"), ("Esc", "Close")], width)
