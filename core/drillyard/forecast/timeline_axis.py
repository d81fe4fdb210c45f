"""The two lines above a timeline's rows: its dates and its reminders."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drillyard.base.widths import cut_to, width_of
from drillyard.campaign.model.calendar import Calendar
from drillyard.forecast.timeline import DayRange
from drillyard.forecast.timeline_chart import Window
from drillyard.views.reminders import ReminderRow

REMINDER_GLYPH = "▼"
TICK_GLYPH = "╷"
ROUND_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000)
COLUMNS_A_TICK = 9  # At least, between numbers of days.
MOST_DAYS_A_COLUMN_FOR_MONTHS = 10
MOST_DAYS_A_COLUMN_FOR_WHOLE_NAMES = 2
SHORT_NAME = 3


class Tick(NamedTuple):
    """A day with a label. Where two would touch, the one with the lower rank stays."""

    rank: int
    day: int
    label: str


def axis_line(window: Window, today: int, calendar: Calendar | None) -> str:
    """The names of months or years where they begin, or else the numbers of days."""
    ticks = _date_ticks(window, today, calendar) if calendar else _number_ticks(window, today)
    placed: dict[int, str] = {}
    taken: set[int] = set()
    for _, day, label in sorted(ticks):
        start = window.columns_of(DayRange(day, day)).start
        text = TICK_GLYPH + label
        needed = range(start, start + width_of(text) + 1)
        if taken.isdisjoint(needed) and start + width_of(text) <= window.columns:
            placed[start] = text
            taken.update(needed)
    line = ""
    for start in sorted(placed):
        line += " " * (start - width_of(line)) + placed[start]
    return line


def _number_ticks(window: Window, today: int) -> Iterable[Tick]:
    least_step = COLUMNS_A_TICK * window.days_a_column
    step = next((each for each in ROUND_STEPS if each >= least_step), ROUND_STEPS[-1])
    days_to_round_number = -(today + window.first_day) % step
    first = window.first_day + days_to_round_number
    for day in range(first, window.last_day + 1, step):
        yield Tick(0, day, f"day {today + day}" if day == first else str(today + day))


def _date_ticks(window: Window, today: int, calendar: Calendar) -> Iterator[Tick]:
    """Close up, days of the month are marked too. From afar, only years are."""
    scale = window.days_a_column
    day = window.first_day
    while day <= window.last_day:
        date = calendar.locate(today + day)
        month = calendar.months[date.month]
        number = date.day + month.first_number - 1
        name = month.name if scale <= MOST_DAYS_A_COLUMN_FOR_WHOLE_NAMES else month.name[:SHORT_NAME]
        if (date.month, date.day) == (0, 1):
            year = calendar.year_name(date.year)
            yield Tick(0, day, f"{name} {year}" if scale <= MOST_DAYS_A_COLUMN_FOR_WHOLE_NAMES else year)
        elif scale > MOST_DAYS_A_COLUMN_FOR_MONTHS:
            if day == window.first_day:
                yield Tick(2, day, calendar.year_name(date.year))
        elif date.day == 1:
            yield Tick(2 if month.festival else 1, day, name)
        elif day == window.first_day:
            yield Tick(2, day, f"{number} {name}")
        elif number % (5 if scale < 1 else 10) == 0:
            yield Tick(3, day, str(number))
        rest_of_month = calendar.month_lengths(date.year)[date.month] - date.day + 1
        day += 1 if scale <= 1 else rest_of_month


def reminder_line(window: Window, reminders: Sequence[ReminderRow]) -> str:
    """Each reminder's words follow its mark, or go before it if they have more room there."""
    texts: dict[int, str] = {}
    for reminder in reminders:
        if (column := window.column_of(reminder.in_days)) is not None:
            texts[column] = f"{texts[column]}; {reminder.text}" if column in texts else reminder.text
    line = ""
    for column, next_column in zip(texts, [*texts, window.columns + 1][1:], strict=True):
        text = texts[column]
        room_before = column - width_of(line) - 2
        room_after = next_column - column - 3
        before = f"{cut_to(text, room_before)} " if room_after < min(width_of(text), room_before) else ""
        after = "" if before else f" {cut_to(text, room_after)}".rstrip()
        line += " " * (column - width_of(line + before)) + before + REMINDER_GLYPH + after
    return line
