"""How many colours a terminal has, and keeping to them while other users' terminals have more."""

from functools import lru_cache
from typing import Literal

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter, NoColor

ColourDepth = Literal["none", "standard", "256", "truecolor"]


class Downgrade(LineFilter):
    """A style remembers its escape codes for the whole process, so each depth needs styles of its own."""

    def __init__(self, system: ColorSystem) -> None:
        super().__init__()
        self._system = system

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _downgraded(style, self._system)) for text, style, _ in segments]


@lru_cache(maxsize=1_024)
def _downgraded(style: Style, system: ColorSystem) -> Style:
    colours = (colour and colour.downgrade(system) for colour in (style.color, style.bgcolor))
    return style + Style.from_color(*colours)


FILTERS: dict[ColourDepth, list[LineFilter]] = {
    "none": [NoColor()],
    "standard": [Downgrade(ColorSystem.STANDARD)],
    "256": [Downgrade(ColorSystem.EIGHT_BIT)],
    "truecolor": [],
}
