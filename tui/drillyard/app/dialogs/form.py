"""The form of any command, made from its declaration."""

from collections.abc import Awaitable, Callable
from typing import Any

from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.form_sheet import FormSheet
from drillyard.app.dialogs.preview import preview_lines
from drillyard.app.editor import Editor, is_text
from drillyard.app.screen_stack import Dialog, ScreenStack
from drillyard.app.styled_text import BAD, CHOSEN, FIELD, Line, key_hints, paragraph
from drillyard.base.parameters import Parameter
from drillyard.base.text import fold
from drillyard.commands.declaration import Invocation
from drillyard.session.changes import SeenChange
from drillyard.session.form_trials import MOST_JUDGED
from drillyard.session.forms import Form

FIELD_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}


class FormDialog(Dialog):
    def __init__(
        self,
        stack: ScreenStack,
        context: ScreenContext | None,
        form: Form,
        submit: Callable[[Invocation], Awaitable[None]],
        focus: str = "",
    ) -> None:
        self.stack, self.context, self.form, self.submit = stack, context, form, submit
        self.editor = Editor()
        self.error = ""
        keys = [field.key for field in form.fields]
        first_empty = next((field.key for field in form.command.names if not form.text(field)), None)
        after_names = keys[min(len(form.command.names), len(keys) - 1)] if keys else ""
        self._go_to(focus if focus in keys else first_empty or after_names)

    @property
    def field(self) -> Parameter[Any] | None:
        """None while the field in focus is gone, as when someone else has removed its character."""
        return next((field for field in self.form.fields if field.key == self.focus), None)

    def _go_to(self, key: str) -> None:
        self.focus = key
        self.typing = False  # Until the first key, the value stands selected, and typing replaces it.
        self.typed = ""  # What narrows the choices.
        self.editor.reset(text := self.form.text(self.field) if self.field else "")
        if self._is_folder(text):
            self.typing, self.typed = True, text

    def _is_folder(self, text: str) -> bool:
        return bool(self.field and self.field.source == "file" and text.endswith("/"))

    def refresh(self, change: SeenChange) -> None:
        if not self.typing and self.field:
            self.editor.reset(self.form.text(self.field))

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    async def press(self, key: str) -> None:
        self.error, field = "", self.field
        if key == "escape":
            self.stack.dismiss(self)
        elif field and key in ("enter", "tab") and self._is_folder(self.form.text(field)):
            self._open_folder(field)
        elif key == "enter":
            await self._finish()
        elif field and key in ("down", "up") and field.source == "file" and not self.form.fields[1:]:
            self._cycle(field, FIELD_STEPS[key])
        elif key in FIELD_STEPS and (keys := [each.key for each in self.form.fields]):
            self._go_to(keys[(keys.index(field.key) + FIELD_STEPS[key]) % len(keys) if field else 0])
        elif field and key in ("left", "right") and self._cycles(field):
            self._cycle(field, 1 if key == "right" else -1)
        elif field:
            self._type(field, key)

    def _cycles(self, field: Parameter[Any]) -> bool:
        at_end = self.editor.cursor == len(self.editor.text)
        return bool(self.form.choices(field, self.typed)) and (at_end or not self.typing)

    def _cycle(self, field: Parameter[Any], step: int) -> None:
        choices = self.form.choices(field, self.typed)
        folded, present = [fold(choice) for choice in choices], fold(self.form.text(field))
        outside = -1 if step > 0 else 0  # One step from here is the first choice, or the last.
        start = folded.index(present) if present in folded else outside
        for distance in range(1, min(len(choices), MOST_JUDGED) + 1):
            verdict = self.form.judge(field, choices[(start + step * distance) % len(choices)])
            if not verdict.refusal:
                self.form.enter(field, verdict.choice, verdict.needs)
                self.editor.reset(verdict.choice)
                self.typing = field.source == "file"
                return

    def _open_folder(self, field: Parameter[Any]) -> None:
        self.editor.reset(self.form.text(field))
        self._type(field, "end")

    def _type(self, field: Parameter[Any], key: str) -> None:
        if not self.typing and (is_text(key) or key == "delete"):
            self.editor.reset("")
        if not self.editor.edit(key):
            return
        self.typing, self.typed = True, self.editor.text
        text, needs = self.editor.text, {}
        if is_text(key) and self.editor.cursor == len(text) and not self._is_folder(text):
            nearest = next(iter(self.form.choices(field, text)), "")
            if text.strip() and fold(nearest[: len(text)]) == fold(text):
                text, needs = nearest, dict(self.form.judge(field, nearest).needs)
        self.form.enter(field, text, needs)

    async def _finish(self) -> None:
        form = self.form
        if missing := form.first_missing():
            self.error = f"{missing.name.capitalize()} is needed."
            self._go_to(missing.key)
        elif warning := form.take_conflict_warning():
            self.error = warning
        elif form.awaits_preview:
            await form.preview_files()
        else:
            await self.submit(form.invocation)
            self.stack.dismiss(self)

    def draw(self, width: int, height: int) -> list[Line]:
        sheet, text = FormSheet(self.form, self.field, self.typed, width), self.editor.text
        ghost = self.form.text(self.field)[len(text) :] if self.field else ""
        value = self.editor.draw(sheet.value_width, ghost, FIELD) if self.typing else [(text or " ", CHOSEN)]
        outcome = (
            paragraph(self.error, width, BAD)
            if self.error
            else preview_lines(self.context, self.form.preview, width)
        )
        return sheet.draw(value, outcome, height)

    def footer(self, width: int) -> Line:
        if self.context and not self.context.session.actor.is_gm and self.form.command.access == "proposal":
            action = "Propose"
        else:
            action = "Preview" if self.form.awaits_preview else "Do it"
        return key_hints([("Enter", action), ("Tab ↑↓", "Field"), ("←→", "Choose"), ("Esc", "Cancel")], width)
