"""Drawing a form: its fields, the choices and help for the one in focus, and what it would do."""

from math import ceil
from typing import Any

from drillyard.app.styled_text import (
    BOLD,
    DIM,
    PLAIN,
    Line,
    Span,
    block,
    clipped,
    fit,
    paragraph,
    rule,
    sized,
    width_of,
)
from drillyard.base.parameters import Parameter
from drillyard.base.text import fold
from drillyard.session.form_trials import MOST_JUDGED, Verdict
from drillyard.session.forms import Form

NOTES_HEIGHT = 10  # Beneath the fields: the choices, the help, and the preview.
SHORT_NOTES_HEIGHT = 7
ROWS_IN_ONE_COLUMN = 6
WIDTH_FOR_THREE_COLUMNS = 120
WIDEST_LABEL = 26
LEAST_BENEATH = 7  # With less room than this for the screen beneath, the form takes it all.
CHOICES_BEFORE = 3  # Shown ahead of the present one, in a long list.


class FormSheet:
    def __init__(self, form: Form, focus: Parameter[Any] | None, typed: str, width: int) -> None:
        self.form, self.focus, self.typed, self.width = form, focus, typed, width

    def draw(self, value: Line, outcome: list[Line], height: int) -> list[Line]:
        """`value` is the field in focus, as it is being edited."""
        fields, command, lines = self.form.fields, self.form.command, self._title()
        room = height - len(lines)
        roomy = command.dynamic_parameters or any(parameter.source == "file" for parameter in command.names)
        notes = min(max(NOTES_HEIGHT, height // 3) if roomy else SHORT_NOTES_HEIGHT, room - 2)
        # A form whose fields come and go keeps room for them, so that it does not jump about.
        least_rows = ROWS_IN_ONE_COLUMN if command.dynamic_parameters else 0
        rows = min(room - notes, max(ceil(len(fields) / self.columns), least_rows))
        notes = room - rows if room - rows - notes < LEAST_BENEATH else notes
        index = fields.index(self.focus) if self.focus else 0
        first = max(0, index // max(1, rows) - self.columns + 1) * rows
        for row in range(rows):
            shown = fields[first + row :: rows][: self.columns]
            lines.append([span for field in shown for span in self._field(field, value)])
        return lines + clipped(self._notes(outcome, notes), notes, self.width)

    @property
    def columns(self) -> int:
        if len(self.form.fields) <= ROWS_IN_ONE_COLUMN:
            return 1
        return 2 if self.width < WIDTH_FOR_THREE_COLUMNS else 3

    @property
    def label_width(self) -> int:
        return min(WIDEST_LABEL, max((len(field.name) for field in self.form.fields), default=0) + 3)

    @property
    def value_width(self) -> int:
        return self.width // self.columns - self.label_width - 1

    def _title(self) -> list[Line]:
        command = self.form.command
        title = f"{command.verb.capitalize()}: {command.help.partition('. ')[0].rstrip('.')}"
        if len(title) < self.width - 3:
            return [rule(self.width, title)]
        return [rule(self.width, command.verb.capitalize()), *paragraph(command.help, self.width, DIM)[:2]]

    def _field(self, field: Parameter[Any], value: Line) -> Line:
        name = field.name.capitalize() if field.positional else field.name
        if field is self.focus:
            return [(fit(f" ▶{name}", self.label_width), BOLD), (" ", PLAIN), *sized(value, self.value_width)]
        text, style = self.form.text(field) or "·", BOLD if field in self.form.arguments else PLAIN
        return [(fit(f"  {name}", self.label_width), DIM), (" ", PLAIN), (fit(text, self.value_width), style)]

    def _notes(self, outcome: list[Line], height: int) -> list[Line]:
        field, divider = self.focus, rule(self.width, self.form.skill_in_brief(), PLAIN)
        if not field:
            return [divider, *outcome]
        verdicts, room = self._verdicts(field), max(2, height - 2 - max(2, min(len(outcome), height // 2)))
        ranged = not verdicts and field.type.hint[0].isdigit()
        about = paragraph(f"{field.help} {field.type.hint}." if ranged else field.help, self.width, DIM)
        if field.source == "file":
            listed: list[Line] = [[self._choice(field, verdict.choice)] for verdict in verdicts]
            return [*block([*about[:1], *listed], room + 1), divider, *outcome]
        refused = [_why_not(verdict) for verdict in verdicts if verdict.refusal]
        reasons = [line for text in refused for line in paragraph(text, self.width, DIM, hang=2)]
        if len(reasons) >= room:
            reasons = [[(fit(f" {text}", self.width), DIM)] for text in refused]
        about = clipped(about, min(len(about), max(room - len(reasons), min(2, room - 1))), self.width)
        return [self._strip(field, verdicts), *block([*about, *reasons], room), divider, *outcome]

    def _verdicts(self, field: Parameter[Any]) -> list[Verdict]:
        choices = self.form.choices(field, self.typed)
        folded, present = [fold(choice) for choice in choices], fold(self.form.text(field))
        scrolls = present in folded and len("   ".join(choices)) > self.width
        first = max(0, folded.index(present) - CHOICES_BEFORE) if scrolls else 0
        return [self.form.judge(field, choice) for choice in choices[first : first + MOST_JUDGED]]

    def _strip(self, field: Parameter[Any], verdicts: list[Verdict]) -> Line:
        spans = [self._choice(field, verdict.choice) for verdict in verdicts if not verdict.refusal]
        chosen = next((index for index, (_, style) in enumerate(spans) if style is BOLD), 0)
        while chosen and width_of(spans[: chosen + 1]) > self.width - 4:
            spans, chosen = spans[1:], chosen - 1
        return [(" ←→", DIM), *spans] if spans else ()

    def _choice(self, field: Parameter[Any], choice: str) -> Span:
        shown = choice[choice.rstrip("/").rfind("/") + 1 :] if field.source == "file" else choice
        return (
            (f" [{shown}]", BOLD) if fold(choice) == fold(self.form.text(field)) else (f"  {shown} ", PLAIN)
        )


def _why_not(verdict: Verdict) -> str:
    named = str(verdict.refusal).startswith(f"{verdict.choice} ")
    return f"✗ {verdict.refusal}" if named else f"✗ {verdict.choice}: {verdict.refusal}"
