"""Asking for one line of text that completes a command, such as a reason or a message."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from textual.widget import Widget

from drillyard.app.base_app import key
from drillyard.app.dialogs.dialog import Dialog, KeyButton, LineInput
from drillyard.app.dialogs.sizes import show_whole
from drillyard.app.styled_text import BAD, MUTED, Line
from drillyard.app.widgets.columns import paragraph
from drillyard.app.widgets.long_table import LongTable
from drillyard.base.errors import Refusal
from drillyard.base.parameters import Parameter
from drillyard.base.value_types import Text
from drillyard.commands.declaration import Invocation

OTHER_LINES = 10


class ShortText(Dialog):
    """Some lines to read, and under them the text for one parameter."""

    BINDINGS = [key("enter", "submit")]

    def __init__(
        self,
        invocation: Invocation,
        field: Parameter[str],
        titles: tuple[str, str],
        lines: Sequence[Line],
        submit: Callable[[Invocation], Awaitable[None]],
    ) -> None:
        """`titles` are the dialog's and its button's."""
        super().__init__()
        self._invocation = invocation
        self._field = field
        self._title, self._label = titles
        self._rows = [paragraph(line) for line in lines]
        self._submit = submit
        self.page = LongTable("page", has_cursor=False)
        self.input = LineInput(invocation.arguments.texts.get(field.key, ""), field.help)

    def compose_body(self) -> Iterable[Widget]:
        return self.page, self.input, self.notes

    def buttons(self) -> Sequence[KeyButton]:
        return KeyButton(self._label, "enter", is_main=True), KeyButton("Cancel", "escape")

    async def prepare(self) -> None:
        self.set_focus(self.input)

    def draw(self) -> None:
        self.set_titles(self._title, [("Enter", self._label), ("Esc", "Cancel")])
        show_whole(self.page, (), self._rows, OTHER_LINES)
        self.show_notes([paragraph(self._length())])

    def _length(self) -> Line:
        kind = self._field.type
        if not isinstance(kind, Text):
            return ()
        length = len(self.input.value)
        return [(f"{length:,} of {kind.longest:,} characters", BAD if length > kind.longest else MUTED)]

    async def action_submit(self) -> None:
        command, arguments = self._invocation
        typed = self.input.value.strip()
        if self._field.required and not typed:
            raise Refusal("Type something first, or press Escape.")
        texts = {key: text for key, text in arguments.texts.items() if key != self._field.key}
        if typed:
            texts[self._field.key] = typed
        await self._submit(command.invoked_with(texts))
