"""One line of input at the foot of the screen, and a question to be answered yes or no."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from textual.widget import Widget
from textual.widgets import Input

from drillyard.app.base_app import key
from drillyard.app.dialogs.dialog import Dialog, KeyButton, LineInput
from drillyard.app.dialogs.sizes import show_whole
from drillyard.app.key_gate import Action
from drillyard.app.styled_text import MUTED, PLAIN
from drillyard.app.widgets.columns import paragraph
from drillyard.app.widgets.long_table import LongTable
from drillyard.base.errors import Refusal

OTHER_LINES = 8  # Of a confirmation, besides its text.


class Question(Dialog):
    """The page stays in view above it."""

    DEFAULT_CLASSES = "-at-foot"
    LEAVES_PAGE_ALONE = False
    BINDINGS = [key("enter", "answer")]

    def __init__(
        self, title: str, hint: str, answer: Callable[[str], None], text: str = "", *, is_live: bool = False
    ) -> None:
        """If it is live, `answer` hears each keystroke, and an empty text on Escape."""
        super().__init__()
        self._title = title
        self._hint = hint
        self._answer = answer
        self._is_live = is_live
        self.input = LineInput(text, select_on_focus=False)

    def compose_body(self) -> Iterable[Widget]:
        return self.input, self.notes

    async def prepare(self) -> None:
        self.set_focus(self.input)

    def draw(self) -> None:
        self.set_titles(self._title, [("Enter", "Done"), ("Esc", "Clear" if self._is_live else "Cancel")])
        self.show_notes([paragraph([(self._hint, MUTED)])])

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._is_live:
            with suppress(Refusal):  # Half a word is no mistake yet.
                self._answer(event.value)

    async def action_answer(self) -> None:
        self._answer(self.input.value)
        await self.app.close_dialog()

    async def action_close(self) -> None:
        if self._is_live:
            self._answer("")
        await self.app.close_dialog()


class Confirmation(Dialog):
    """Some lines to read before something is done."""

    BINDINGS = [key("enter", "confirm")]

    def __init__(self, title: str, lines: Sequence[str], label: str, action: Action) -> None:
        """The action closes the dialog, unless it is refused."""
        super().__init__()
        self._title = title
        self._rows = [paragraph([(line, PLAIN)]) for line in lines]
        self._label = label
        self._action = action
        self.page = LongTable("page", has_cursor=False, can_focus=True)

    def compose_body(self) -> Iterable[Widget]:
        return self.page, self.notes

    def buttons(self) -> Sequence[KeyButton]:
        return KeyButton(self._label, "enter", is_main=True), KeyButton("Cancel", "escape")

    async def prepare(self) -> None:
        self.set_focus(self.page)

    def draw(self) -> None:
        self.set_titles(self._title, [("Enter", self._label), ("Esc", "Cancel")])
        show_whole(self.page, (), self._rows, OTHER_LINES)
        self.show_notes(())

    async def action_confirm(self) -> None:
        await self._action()
