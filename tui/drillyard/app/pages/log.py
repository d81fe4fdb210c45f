"""The dice log."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.ink import DIM, Line, rule, wrap
from drillyard.app.layers.question import Question
from drillyard.app.news import style_of
from drillyard.app.pages.page import Page, Selection
from drillyard.app.seat import Seat
from drillyard.app.table import Column, cells, heading, widths
from drillyard.app.window import Window
from drillyard.campaign import journal, reports
from drillyard.commands.days import day_named
from drillyard.campaign.language import Word, parse, split_line
from drillyard.campaign.history.records import Event
from drillyard.views.campaign_view import marks
from drillyard.commands.help import rule_behind


class LogPage(Page):
    title, scopes = "Log", ("log",)
    own_keys = (("/", "Filter"), ("g", "Go to day"))
    filter_hint = "Words, or character=NAME skill=NAME kind=roll (also level, ruling, note, stall…)."
    news_height = 3

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.wanted = journal.EVERYTHING
        self.window: Window[Event] | None = None

    def refresh(self) -> None:
        view, wanted, earlier = self.seat.view, self.wanted, self.window
        self.window = Window(
            view.book.events,
            view.book.mark.events,
            lambda stretch: journal.matches(view, stretch, wanted),
            earlier.place if earlier else None,
        )
        if earlier and earlier.place is not None:
            self.window.table.top = self.window.table.cursor - (earlier.table.cursor - earlier.table.top)

    def set_filter(self, text: str) -> None:
        given = parse([Word(None, "log"), *split_line(text)], {"log": reports.log}).given
        given.allow_only(journal.FILTER_KEYS, "The filter")
        self.wanted, self.window = journal.LogFilter.read(self.seat.view.campaign, given), None
        super().set_filter(text)

    def follow(self, event: Event) -> None:
        if self.window:
            self.window.jump(None)

    async def press(self, key: str) -> bool:
        if key == "g":
            self.seat.stage.open(
                Question(self.seat.stage, "Go to day", "A day's number, or its date.", self._go_to)
            )
            return True
        return bool(self.window and self.window.move(key))

    def _go_to(self, text: str) -> None:
        if self.window and text.strip():
            self.window.jump(
                journal.first_place_of(self.seat.view, day_named(self.seat.view.campaign, text, past=True))
            )
            self.window.table.top = self.window.table.cursor

    def selection(self) -> Selection:
        event = self.window.selected if self.window else None
        if not (event and event.character):
            return Selection()
        return Selection(self.seat.view.campaign.name_of(event.character), event.skill or "")

    def explain(self) -> Iterator[str]:
        if self.window and (event := self.window.selected):
            yield reports.event_line(self.seat.view, event)
            yield from rule_behind(self.seat.view.campaign, event)

    def draw(self, width: int, height: int) -> list[Line]:
        window, campaign = self.window, self.seat.view.campaign
        assert window
        if window.searching:
            self.seat.later(window, window.search)
        if not window.rows:
            return (
                [[(" Searching…", DIM)]]
                if window.searching
                else self.empty("Nothing is logged yet.", width, height)
            )
        dated = campaign.state.calendar is not None
        columns = [
            Column("Day", max(3, len(str(campaign.state.day)))),
            Column("Who", 8, 20),
            Column("Skill", 11, 24),
        ]
        if dated:
            columns.insert(1, Column("Date", 15, 22))
        columns.append(Column("What happened", 32 if dated else 50, 220))
        sizes = widths(columns, width)
        sizes[-1] = width - len(sizes) - sum(sizes[:-1])

        def row(index: int) -> list[tuple[str, Style]]:
            event = window.rows[index][1]
            day, date = ("?", "") if event.day < 0 else (str(event.day), campaign.date(event.day))
            who = campaign.name_of(event.character) if event.character else ""
            first, *rest = wrap(event.text + marks(event), sizes[-1])
            when = [day, date] if dated else [day]
            lines = [cells([*when, who, event.skill or "", first], sizes)]
            lines += [" " * (width - 1 - sizes[-1]) + text for text in rest]
            return [(line, style_of(event)) for line in lines]

        top = rule(width, "Searching…") if window.searching and self.filter else heading(columns, sizes)
        return [top, *window.table.draw(row, width, height - 1)]
