"""The `:` prompt, with completion and history."""

from collections.abc import Awaitable, Callable

from drillyard.app.context import ScreenContext
from drillyard.app.editor import Editor
from drillyard.app.screen_stack import Dialog
from drillyard.app.styled_text import BAD, BOLD, CHOSEN, DIM, PLAIN, Line, block, key_hints, paragraph, rule
from drillyard.base.text import fold
from drillyard.commands.declaration import Invocation
from drillyard.session.completion import Completion

MOST_SHOWN = 30


class Prompt(Dialog):
    def __init__(
        self, context: ScreenContext, history: list[str], issue: Callable[[Invocation], Awaitable[None]]
    ) -> None:
        self.context, self.history, self.issue = context, history, issue
        self.editor = Editor()
        self.error = ""
        self.recalled = len(history)
        self.unfinished = ""  # What was being typed before history was recalled.
        self.cycle: tuple[Completion, int] | None = None  # While Tab steps through the completions.

    def _completion(self) -> Completion:
        if self.cycle:
            return self.cycle[0]
        return self.context.session.complete(self.editor.text[: self.editor.cursor])

    async def press(self, key: str) -> None:
        if key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return
        self.cycle = None
        text = self.editor.text.strip()
        if key == "escape" or (key in ("enter", "backspace") and not self.editor.text):
            self.context.stack.dismiss(self)
        elif key == "enter":
            self.history[:] = [*(line for line in self.history if line != text), text]
            self.recalled = len(self.history) - 1
            await self.issue(self.context.session.parse(text))
            self.context.stack.dismiss(self)
        elif key in ("up", "down"):
            self.unfinished = self.editor.text if self.recalled == len(self.history) else self.unfinished
            self.recalled = max(0, min(len(self.history), self.recalled + (1 if key == "down" else -1)))
            self.editor.reset([*self.history, self.unfinished][self.recalled])
            self.error = ""
        else:
            self.editor.edit(key)

    def _complete(self, step: int) -> None:
        completion, editor = self._completion(), self.editor
        if not completion.words:
            return
        index = ((self.cycle[1] + step) if self.cycle else min(0, step)) % len(completion.words)
        after = editor.text[editor.cursor :]
        editor.reset(editor.text[: completion.start] + completion.words[index])
        editor.text += after
        self.cycle = (completion, index) if completion.words[1:] else None

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    def draw(self, width: int, height: int) -> list[Line]:
        completion, current = self._completion(), self.cycle[1] if self.cycle else -1
        typed, first = self.editor.text[completion.start :], max(0, current - 3)
        ghost = completion.words[0] if completion.words and typed and not self.cycle else ""
        ghost = ghost[len(typed) :] if fold(ghost).startswith(fold(typed)) else ""
        words: Line = [
            span
            for index, word in enumerate(completion.words[first : first + MOST_SHOWN], first)
            for span in ((" ", PLAIN), (word.strip(), CHOSEN if index == current else DIM), (" ", PLAIN))
        ]
        below = paragraph(self.error, width, BAD) if self.error else [[(f" {completion.hint}", PLAIN)]]
        lines = [rule(width, "Command"), [(" :", BOLD), *self.editor.draw(width - 2, ghost)], words, *below]
        return block(lines, min(height, max(5, len(lines))))

    def footer(self, width: int) -> Line:
        return key_hints([("Enter", "Run"), ("Tab", "Complete"), ("↑↓", "History"), ("Esc", "Cancel")], width)
