"""The app's one widget: it shows finished lines, and repaints only those that changed."""

from collections.abc import Sequence

from rich.segment import Segment
from textual.filter import LineFilter
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from drillyard.app.styled_text import Line, sized
from drillyard.base.text import printable


class LineWidget(Widget):
    DEFAULT_CSS = "LineWidget { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.filters: Sequence[LineFilter] | None = None  # In place of those that the environment asks for.

    def get_line_filters(self) -> Sequence[LineFilter]:
        return super().get_line_filters() if self.filters is None else self.filters

    def show(self, lines: Sequence[Line]) -> None:
        earlier, self.lines = self.lines, lines
        changed = [y for y, line in enumerate(lines) if y >= len(earlier) or line != earlier[y]]
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        line = [(printable(text), style) for text, style in self.lines[y]] if y < len(self.lines) else []
        return Strip([Segment(text, style) for text, style in sized(line, width) if text], width)
