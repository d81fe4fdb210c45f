"""The dice log."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.dialogs.question import Question
from drillyard.app.nearby_rows import NearbyRows
from drillyard.app.news_pane import style_of
from drillyard.app.pages.page import Page, Selection
from drillyard.app.styled_text import DIM, Line, rule, wrap
from drillyard.app.table import Column, cells, heading, widths
from drillyard.commands import reports
from drillyard.commands.parser import parse
from drillyard.commands.words import Word, split_line
from drillyard.views.log import EventRow, LogFilter


class LogPage(Page):
    title, scopes = "Log", ("log",)
    own_keys = (("/", "Filter"), ("g", "Go to day"))
    filter_hint = "Words, or character=NAME skill=NAME kind=roll (also level, ruling, note, stall…)."
    news_height = 3

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.wanted = LogFilter()
        self.nearby: NearbyRows[EventRow] | None = None

    def refresh(self) -> None:
        view, wanted, earlier = self.context.session.view, self.wanted, self.nearby
        self.nearby = NearbyRows(
            view.log.length,
            lambda indexes, backward: view.log.pages(indexes, wanted, backward=backward),
            earlier.index if earlier else None,
        )
        if earlier and earlier.index is not None:
            self.nearby.table.top = self.nearby.table.cursor - (earlier.table.cursor - earlier.table.top)

    def refresh_in_place(self) -> None:
        """The rows that it holds are still the whole of what this user may see."""

    def set_filter(self, text: str) -> None:
        arguments = parse([Word(None, "log"), *split_line(text)], {"log": reports.log}).arguments
        arguments.allow_only(reports.FILTER_KEYS, "The filter")
        self.wanted, self.nearby = reports.log_filter(self.context.session.view, arguments), None
        super().set_filter(text)

    def follow(self, event: EventRow) -> None:
        if self.nearby:
            self.nearby.jump(None)

    async def press(self, key: str) -> bool:
        if key == "g":
            self.context.stack.open(
                Question(self.context.stack, "Go to day", "A day's number, or its date.", self._go_to)
            )
            return True
        return bool(self.nearby and self.nearby.move(key))

    def _go_to(self, text: str) -> None:
        if self.nearby and text.strip():
            view = self.context.session.view
            self.nearby.jump(view.log.first_index_of(view.past_day_named(text)))
            self.nearby.table.top = self.nearby.table.cursor

    def selection(self) -> Selection:
        event = self.nearby.selected if self.nearby else None
        if not (event and event.character):
            return Selection()
        return Selection(event.character, event.subject or "")

    def explain(self) -> Iterator[str]:
        if self.nearby and (event := self.nearby.selected):
            yield event.dated_sentence
            yield from filter(None, [self.context.session.view.log.rule_behind(event)])

    def draw(self, width: int, height: int) -> list[Line]:
        nearby, view = self.nearby, self.context.session.view
        assert nearby
        if nearby.searching:
            self.context.session.idle_work.request(nearby, nearby.search)
        if not nearby.rows:
            return (
                [[(" Searching…", DIM)]]
                if nearby.searching
                else self.empty("Nothing is logged yet.", width, height)
            )
        dated = view.has_calendar
        columns = [
            Column("Day", max(3, len(str(view.day)))),
            Column("Who", 8, 20),
            Column("Skill", 11, 24),
        ]
        if dated:
            columns.insert(1, Column("Date", 15, 22))
        columns.append(Column("What happened", 32 if dated else 50, 220))
        sizes = widths(columns, width)
        sizes[-1] = width - len(sizes) - sum(sizes[:-1])

        def row(index: int) -> list[tuple[str, Style]]:
            event = nearby.rows[index][1]
            day, date = ("?", "") if event.day < 0 else (str(event.day), view.date(event.day))
            who = event.character or ""
            first, *rest = wrap(event.marked_text, sizes[-1])
            when = [day, date] if dated else [day]
            lines = [cells([*when, who, event.subject or "", first], sizes)]
            lines += [" " * (width - 1 - sizes[-1]) + text for text in rest]
            return [(line, style_of(event)) for line in lines]

        top = rule(width, "Searching…") if nearby.searching and self.filter else heading(columns, sizes)
        return [top, *nearby.table.draw(row, width, height - 1)]
