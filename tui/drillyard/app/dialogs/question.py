"""One line of input at the foot of the screen."""

from collections.abc import Callable
from contextlib import suppress

from drillyard.app.editor import Editor
from drillyard.app.screen_stack import Dialog, ScreenStack
from drillyard.app.styled_text import BAD, BOLD, DIM, Line, key_hints, paragraph, rule
from drillyard.base.errors import Refusal


class Question(Dialog):
    def __init__(
        self,
        stack: ScreenStack,
        title: str,
        hint: str,
        answer: Callable[[str], None],
        text: str = "",
        *,
        live: bool = False,
    ) -> None:
        """With `live`, `answer` hears each keystroke, and an empty text on Escape."""
        self.stack, self.title, self.hint, self.answer, self.live = stack, title, hint, answer, live
        self.editor = Editor(text)
        self.error = ""

    async def press(self, key: str) -> None:
        self.error = ""
        if key == "enter" or (key == "escape" and self.live):
            self.answer(self.editor.text if key == "enter" else "")
        if key in ("enter", "escape"):
            self.stack.dismiss(self)
        elif self.editor.edit(key) and self.live:
            with suppress(Refusal):  # Half a word is no mistake yet.
                self.answer(self.editor.text)

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    def draw(self, width: int, height: int) -> list[Line]:
        below = paragraph(self.error or self.hint, width, BAD if self.error else DIM)
        return [rule(width, self.title), [(" > ", BOLD), *self.editor.draw(width - 3)], *below]

    def footer(self, width: int) -> Line:
        return key_hints([("Enter", "Done"), ("Esc", "Clear" if self.live else "Cancel")], width)
