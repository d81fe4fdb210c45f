"""The training queue, and the odds of the selected training."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.pages.page import Page, Selection
from drillyard.app.styled_text import (
    BAD,
    DIM,
    NOTICE,
    PLAIN,
    Line,
    bar,
    beside,
    clipped,
    fit,
    histogram,
    paragraphs,
    rule,
)
from drillyard.app.table import Column, Table, cells, heading, widths
from drillyard.base.text import number, percent
from drillyard.forecast.rows import ForecastRow
from drillyard.views.log import EventRow
from drillyard.views.queue import TrainingRow
from drillyard.views.roster import level_text

COLUMNS = (
    Column("Student", 8, 22),
    Column("Skill", 12, 24),
    Column("How", 16, 24),
    Column("Level", 9, 20),
    Column("Progress", 8, 22),
    Column("Next roll", 10, 16),
    Column("Done in", 10, 14),
)
STATE_STYLES = {"active": PLAIN, "waiting": DIM, "paused": DIM, "stalled": BAD, "pending": NOTICE}
FRACTION_WIDTH = 7
DETAIL_HEIGHTS = {26: 8, 13: 5}  # Of the selected training's pane, by the least height of the page.
SPARE_DETAIL = 2  # More for that pane, when the queue is short.


def first_that_fits(width: int, *texts: str) -> str:
    return next((text for text in texts if len(text) <= width), texts[-1])


def chart_lines(forecast: ForecastRow | None, width: int, height: int) -> list[Line]:
    """The chance of finishing on each day, over an axis of days from now."""
    if not (forecast and (drawn := forecast.chart(width - 2))):
        return []
    first, last, chances = drawn
    if first == last:
        return []
    repeats = max(1, (width - 2) // len(chances))
    rows = histogram([chance for chance in chances for _ in range(repeats)], height - 1)
    left, right = f"in {first}d", f"{last}d"
    axis = left + right.rjust(max(len(rows[0]) - len(left), len(right) + 1))
    return [*([(f" {row}", PLAIN)] for row in rows), [(f" {axis}", DIM)]]


class QueuePage(Page):
    title, scopes = "Queue", ("queue",)

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.table = Table()
        self.trainings: list[str] = []  # By id.
        self._rows: dict[str, TrainingRow] = {}

    @property
    def selected(self) -> str | None:
        return self.trainings[self.table.cursor] if self.trainings else None

    def refresh(self) -> None:
        before = self.selected
        self.trainings, self._rows = self.context.session.view.queue.ids(), {}
        if self.words:
            self.trainings = [training for training in self.trainings if self._matches(training)]
        self.table.resize(len(self.trainings))
        self.table.find(self.trainings, before)

    def _matches(self, training: str) -> bool:
        row = self.context.session.view.queue.summary(training)
        return self.admits(row.student, row.subject, row.method, row.teacher, row.state)

    def follow(self, event: EventRow) -> None:
        if event.character_id and event.subject:
            self.table.find(
                self.trainings, self.context.session.view.queue.id_of(event.character_id, event.subject)
            )

    async def press(self, key: str) -> bool:
        return self.table.move(key)

    def _row(self, training: str) -> TrainingRow:
        if training not in self._rows:
            self._rows[training] = self.context.session.view.queue.row(training)
        return self._rows[training]

    def _forecast(self, training: str) -> ForecastRow | None:
        session = self.context.session
        return session.idle_work.result_of(session.forecast(training))

    def selection(self) -> Selection:
        row = self._row(self.selected) if self.selected else None
        return Selection(row.student, row.subject) if row else Selection()

    def explain(self) -> Iterator[str]:
        if self.selected:
            row = self._row(self.selected)
            yield f"{row.method_title}. {row.method_help}"
            yield from self._details(self.selected)

    def _details(self, training: str) -> Iterator[str]:
        row = self._row(training)
        done, needed, unit = row.gauge
        remarks = self.context.session.view.queue.remarks(training)
        yield " ".join([row.outlook, f"{number(done)} of {number(needed)} {unit}.", *remarks])
        if forecast := self._forecast(training):
            yield " ".join(forecast.sentences)

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.selected:
            return self.empty(
                "No training is under way. Press n to start one, or P to compare ways.", width, height
            )
        sizes = widths(COLUMNS, width)
        detail = next((rows for least, rows in DETAIL_HEIGHTS.items() if height >= least), 0)
        spare = height - 1 - detail - len(self.trainings)
        detail += min(SPARE_DETAIL, max(0, spare // 2)) if detail else 0
        self._forecast(self.selected)  # First in line for this frame's time.
        rows = self.table.draw(
            lambda index: self._cells(self.trainings[index], sizes, width), width, height - 1 - detail
        )
        return [
            heading(COLUMNS, sizes),
            *rows,
            *(self._draw_detail(self.selected, width, detail) if detail else ()),
        ]

    def _cells(self, training: str, sizes: list[int], width: int) -> list[tuple[str, Style]]:
        row, forecast = self._row(training), self._forecast(training)
        (done, needed, _), level = row.gauge, level_text(row.level)
        method, teacher = row.method, "" if row.teacher == "self" else row.teacher
        how = first_that_fits(sizes[2], f"{method}, {teacher}", f"{method} {teacher}") if teacher else method
        if row.goal is not None:
            level = first_that_fits(sizes[3], f"{level} → {row.goal}", f"→ {row.goal}", f"→{row.goal}")
        fraction = first_that_fits(
            FRACTION_WIDTH, f"{number(done)}/{number(needed)}", f"{int(done)}/{number(needed)}"
        )
        drawn = bar(float(done) / float(needed or 1), sizes[4] - FRACTION_WIDTH - 1)
        progress = f"{drawn} {fraction}" if len(drawn) > 2 else fraction
        coming: str = "no roll" if row.state == "active" else row.state
        if row.roll:
            day, chance = row.roll.day, "" if row.roll.chance is None else percent(row.roll.chance)
            when = "now" if row.state == "pending" else first_that_fits(sizes[5] - 4, f"day {day}", f"d{day}")
            coming = f"{when:<{sizes[5] - 5}} {chance:>3}"
        done_in = forecast.cell(sizes[6]) if forecast else "…"
        style = STATE_STYLES[row.state]
        texts = [row.student, row.subject, how, level, progress, coming, done_in]
        lines = [(cells(texts, sizes), style)]
        if row.reason and row.state in ("waiting", "stalled"):
            lines.append((fit(f"  └ {row.reason}", width - 1), style))
        return lines

    def _draw_detail(self, training: str, width: int, height: int) -> list[Line]:
        row, chart_width = self._row(training), width // 4
        title = f"{row.student}, {row.subject}: {row.terms}  {self.table.position()}"
        drawn = chart_lines(self._forecast(training), chart_width, height - 1)
        left = width - chart_width - 1 if drawn else width
        text = clipped(paragraphs(self._details(training), left), height - 1, left)
        return [rule(width, title.rstrip()), *(beside(text, left, drawn) if drawn else text)]
