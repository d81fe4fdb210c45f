"""The choices for what is being typed, to be read or clicked. The keys stay with the input."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.widgets import OptionList
from textual.widgets.option_list import Option

from drillyard.app.styled_text import Line, content_of

MOST_CHOICES = 100


class Choice(NamedTuple):
    """One line of the list."""

    value: str
    label: Line
    is_refused: bool = False


class ChoiceList(OptionList, can_focus=False):
    """It is filled anew only when its choices change."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self.choices: Sequence[Choice] = ()

    def show(self, choices: Sequence[Choice], chosen: int | None) -> None:
        if choices != self.choices:
            self.choices = choices
            self.set_options([Option(content_of(each.label), disabled=each.is_refused) for each in choices])
        self.highlighted = chosen


def window_of(length: int, chosen: int | None) -> slice:
    """The part of a long list that is offered: the one that holds the chosen line."""
    start = (chosen or 0) // MOST_CHOICES * MOST_CHOICES
    return slice(start, min(length, start + MOST_CHOICES))
