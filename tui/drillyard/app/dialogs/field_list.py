"""A form's labels and inputs, which come and go as its fields do."""

from collections.abc import Callable, Mapping

from textual.containers import VerticalScroll
from textual.suggester import Suggester

from drillyard.app.base_app import NARROW
from drillyard.app.dialogs.dialog import LineInput
from drillyard.app.styled_text import KEY, MUTED, PLAIN, content_of
from drillyard.app.widgets.header_tabs_footer import Text
from drillyard.base.text import fold

WIDEST_LABEL = 26
NARROWEST_INPUT = 18


class Completer(Suggester):
    """Shows the rest of the choice that a field will take."""

    def __init__(self, complete: Callable[[str], str]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        choice = self._complete(value)
        return choice if fold(choice).startswith(fold(value)) else None


class FieldInput(LineInput):
    """The input of one field."""

    def __init__(self, field_key: str) -> None:
        super().__init__()
        self.field_key = field_key
        self.caption = Text(classes="caption")


class MoreLine(Text):
    """It stands for the fields that are seldom needed."""

    def on_click(self) -> None:
        self.app.simulate_key("ctrl+o")


class FieldList(VerticalScroll, can_focus=False, inherit_bindings=False):
    """An input is kept, though hidden, once its field has gone."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs: dict[str, FieldInput] = {}
        self.labels: Mapping[str, str] = {}  # Of those in view, by key and in order.
        self._more = MoreLine("more")

    def compose(self) -> list[Text]:
        return [self._more]

    async def arrange_fields(self, labels: Mapping[str, str]) -> None:
        if list(labels) == list(self.labels):
            return
        new = [FieldInput(key) for key in labels if key not in self.inputs]
        self.inputs |= {each.field_key: each for each in new}
        self.labels = labels
        mounting = self.mount_all(
            [widget for each in new for widget in (each.caption, each)], before=self._more
        )
        for key, each in self.inputs.items():
            each.display = key in labels
            each.caption.display = key in labels
        for key in labels:
            self.move_child(self.inputs[key].caption, before=self._more)
            self.move_child(self.inputs[key], before=self._more)
        longest = max(map(len, labels.values()), default=0)
        width = self.app.size.width
        label_width = min(WIDEST_LABEL, longest, width // 2) + 3
        self.styles.grid_columns = f"{label_width} 1fr"
        self.styles.min_width = label_width + NARROWEST_INPUT if width >= NARROW else None
        await mounting

    def draw(self, focus: str, hidden: list[str]) -> None:
        """`hidden` are the labels of the fields under "More"."""
        for key, label in self.labels.items():
            caption = [(f"▶ {label}", KEY)] if key == focus else [(f"  {label}", PLAIN)]
            self.inputs[key].caption.show(content_of(caption))
        self._more.display = bool(hidden)
        self._more.show(content_of([("+ More: ", PLAIN), (", ".join(hidden), MUTED)]))
