"""The form of any command, made from its declaration."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from drillyard.app.editor import Editor, is_text
from drillyard.app.ink import (
    BAD,
    BOLD,
    CHOSEN,
    DIM,
    FIELD,
    PLAIN,
    Line,
    block,
    fit,
    key_hints,
    paragraph,
    rule,
    sized,
)
from drillyard.app.layers.preview import Preview
from drillyard.app.seat import Seat
from drillyard.app.stage import Layer, Stage
from drillyard.campaign import language
from drillyard.play.desk import try_out
from drillyard.play.forms import MOST_JUDGED, Form, Verdict
from drillyard.rules.params import Param
from drillyard.rules.wording import fold

NOTES_HEIGHT = 10  # Beneath the fields: the choices, the help, and the preview.
SHORT_NOTES_HEIGHT = 7
ROWS_IN_ONE_COLUMN = 6
LEAST_BENEATH = 7  # With less room than this for the screen beneath, the form takes it all.


class FormLayer(Layer):
    def __init__(
        self,
        stage: Stage,
        seat: Seat | None,
        form: Form,
        submit: Callable[[language.Line], Awaitable[None]],
        focus: str = "",
    ) -> None:
        self.stage, self.seat, self.form, self.submit = stage, seat, form, submit
        self.preview = Preview(seat)
        self.editor = Editor()
        self.error = ""
        keys = [field.key for field in form.fields]
        first_empty = next((field.key for field in form.command.names if not form.text(field)), None)
        after_names = keys[min(len(form.command.names), len(keys) - 1)] if keys else ""
        self._go_to(focus if focus in keys else first_empty or after_names)

    @property
    def field(self) -> Param[Any] | None:
        fields = self.form.fields
        return next((field for field in fields if field.key == self.focus), fields[0] if fields else None)

    def _go_to(self, key: str) -> None:
        self.focus = key
        self.typing = False  # Until the first key, the value stands selected, and typing replaces it.
        self.typed = ""  # What narrows the choices.
        self.completing = True
        self.editor.reset(self.form.text(self.field) if self.field else "")

    def refresh(self) -> None:
        self.form.refresh(self.seat.view if self.seat else None)
        if not self.typing and self.field:
            self.editor.reset(self.form.text(self.field))

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    async def press(self, key: str) -> None:
        self.error, field = "", self.field
        if key == "escape":
            self.stage.dismiss(self)
        elif field and key in ("enter", "tab") and self.typing and self.form.text(field).endswith("/"):
            self._type(field, "end", accept=True)
        elif key == "enter":
            await self._finish()
        elif field and key in ("tab", "down", "shift+tab", "up"):
            keys = [each.key for each in self.form.fields]
            self._go_to(keys[(keys.index(field.key) + (1 if key in ("tab", "down") else -1)) % len(keys)])
        elif field and key in ("left", "right") and self._cycles(field):
            self._cycle(field, 1 if key == "right" else -1)
        elif field:
            self._type(field, key)

    def _cycles(self, field: Param[Any]) -> bool:
        at_end = self.editor.cursor == len(self.editor.text)
        return bool(self.form.choices(field, self.typed)) and (at_end or not self.typing)

    def _cycle(self, field: Param[Any], step: int) -> None:
        choices = self.form.choices(field, self.typed)
        folded, present = [fold(choice) for choice in choices], fold(self.form.text(field))
        start = folded.index(present) if present in folded else -(step > 0)
        for distance in range(1, min(len(choices), MOST_JUDGED) + 1):
            verdict = self.form.judge(field, choices[(start + step * distance) % len(choices)])
            if not verdict.refusal:
                self.form.enter(field, verdict.choice, verdict.needs)
                self.editor.reset(verdict.choice)
                self.typing = verdict.choice.endswith("/")
                return

    def _type(self, field: Param[Any], key: str, *, accept: bool = False) -> None:
        if accept or (not self.typing and (is_text(key) or key == "delete")):
            self.editor.reset(self.form.text(field) if accept else "")
        if not self.editor.edit(key):
            return
        self.typing, self.typed, self.completing = True, self.editor.text, is_text(key)
        text, needs = self.editor.text, {}
        if self.completing and self.editor.cursor == len(text):
            nearest = next(iter(self.form.choices(field, text)), "")
            if text.strip() and fold(nearest).startswith(fold(text)):
                text, needs = nearest, dict(self.form.judge(field, nearest).needs)
        self.form.enter(field, text, needs)

    async def _finish(self) -> None:
        form = self.form
        if missing := next(form.missing(), None):
            self.error = f"{missing.name.capitalize()} is needed." * (missing is self.field)
            self._go_to(missing.key)
        elif warning := form.overtaken():
            self.error = warning
        elif self.seat and self._reads_files and form.trial is None:
            form.trial = await asyncio.to_thread(try_out, self.seat.view.book, self.seat.actor, form.line)
        else:
            await self.submit(form.line)
            self.stage.dismiss(self)

    @property
    def _reads_files(self) -> bool:
        """Too slow to preview at each key, so the first Enter previews and the second acts."""
        command = self.form.command
        return command.works_on == "draft" and any(param.source == "file" for param in command.names)

    def draw(self, width: int, height: int) -> list[Line]:
        fields, command = self.form.fields, self.form.command
        roomy = command.tailor or self._reads_files
        notes = min(max(NOTES_HEIGHT, height // 3) if roomy else SHORT_NOTES_HEIGHT, height - 3)
        columns = 1 if len(fields) <= ROWS_IN_ONE_COLUMN else 2 if width < 120 else 3
        rows = min(
            height - 1 - notes, max(-(-len(fields) // columns), ROWS_IN_ONE_COLUMN * bool(command.tailor))
        )
        if height - 1 - rows - notes < LEAST_BENEATH:
            notes = height - 1 - rows
        index = fields.index(self.field) if self.field else 0
        first = max(0, index // max(1, rows) - columns + 1) * rows
        label = min(26, max((len(field.name) for field in fields), default=0) + 3)
        lines: list[Line] = [rule(width, f"{command.verb.capitalize()}: {command.help}")]
        for row in range(rows):
            shown = fields[first + row :: rows][:columns]
            lines.append([span for each in shown for span in self._draw_field(each, label, width // columns)])
        return lines + block(self._draw_notes(width, notes), notes)

    def _draw_field(self, field: Param[Any], label: int, width: int) -> Line:
        name, text = field.name.capitalize() if field.positional else field.name, self.form.text(field)
        if field is not self.field:
            style = BOLD if field in self.form.given else PLAIN
            return [
                (fit(f"  {name}", label), DIM),
                (" ", PLAIN),
                (fit(text or "·", width - label - 1), style),
            ]
        ghost = text[len(self.editor.text) :]
        value = self.editor.draw(width - label - 2, ghost, FIELD) if self.typing else [(text or " ", CHOSEN)]
        return sized([(fit(f" ▶{name}", label), BOLD), (" ", PLAIN), *value], width)

    def _draw_notes(self, width: int, height: int) -> list[Line]:
        field = self.field
        outcome = paragraph(self.error, width, BAD) if self.error else self.preview.lines(self.form, width)
        if not field:
            return [rule(width), *outcome]
        verdicts, brief = self._verdicts(field), rule(width, self.form.skill_in_brief(), PLAIN)
        about = paragraph(
            field.help
            if verdicts or not field.kind.hint[0].isdigit()
            else f"{field.help} {field.kind.hint}.",
            width,
            DIM,
        )
        refused = [
            [(fit(f" ✗ {each.choice}: {each.refusal}", width), DIM)] for each in verdicts if each.refusal
        ]
        room = max(2, height - 2 - max(2, min(len(outcome), height // 2)))
        about = about[: max(1, room - len(refused), min(2, room - 1))]
        return [self._draw_choices(field, verdicts), *block([*about, *refused], room), brief, *outcome]

    def _verdicts(self, field: Param[Any]) -> list[Verdict]:
        choices = self.form.choices(field, self.typed)
        folded, present = [fold(choice) for choice in choices], fold(self.form.text(field))
        first = max(0, folded.index(present) - 3) if present in folded and len(" ".join(choices)) > 50 else 0
        return [self.form.judge(field, choice) for choice in choices[first : first + MOST_JUDGED]]

    def _draw_choices(self, field: Param[Any], verdicts: list[Verdict]) -> Line:
        present, spans = fold(self.form.text(field)), [(" ←→", DIM)] * bool(verdicts)
        for choice in (verdict.choice for verdict in verdicts if not verdict.refusal):
            shown = (
                choice.rstrip("/").rpartition("/")[2] + "/" * choice.endswith("/")
                if field.source == "file"
                else choice
            )
            spans.append((f" [{shown}]", BOLD) if fold(choice) == present else (f"  {shown} ", PLAIN))
        return spans

    def footer(self, width: int) -> Line:
        proposes = self.seat and not self.seat.actor.is_gm and self.form.command.access == "proposal"
        action = (
            "Propose" if proposes else "Preview" if self._reads_files and self.form.trial is None else "Do it"
        )
        return key_hints([("Enter", action), ("Tab ↑↓", "Field"), ("←→", "Choose"), ("Esc", "Cancel")], width)
