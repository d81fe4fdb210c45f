"""The party's future as one actor may see it, in numbers. Days count from today, so day 1 is tomorrow."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from drillyard.forecast.command_keys import TEN_YEARS
from drillyard.forecast.forecast import Forecast
from drillyard.forecast.group_simulation import Stretch
from drillyard.rules.characters import Level, Status
from drillyard.views.reminders import ReminderRow

SHORTEST_OVERVIEW = 14
USUAL_OVERVIEW = 60  # Where nothing is in sight.
LONGEST_OVERVIEW = 365


class DayRange(NamedTuple):
    """Some days in a row, with both ends."""

    first: int
    last: int

    @property
    def has_end(self) -> bool:
        """False if it lasts for as far as a timeline looks."""
        return self.last < TEN_YEARS


class TrainingLine(NamedTuple):
    """One training from today to its end, stalling whenever its fee cannot be paid."""

    id: str
    subject: str
    goal: Level | None
    forecast: Forecast  # With those stalls.
    cells: tuple[str, ...]  # As in the queue.
    sentences: tuple[str, ...]
    stretches: Sequence[Stretch]  # If it and each other training takes its median time.
    money_ends_in: int | None


class Absence(NamedTuple):
    """Days with a status other than free."""

    days: DayRange
    status: Status


class IdleBefore(NamedTuple):
    """Idle days that could be used before a reminder."""

    days: int
    reminder: ReminderRow
    skill: str | None  # One that the character could raise.


class PersonLines(NamedTuple):
    """One character's part of the timeline."""

    id: str
    name: str
    trainings: Sequence[TrainingLine] = ()
    teaching: Sequence[DayRange] = ()
    helping: Sequence[DayRange] = ()
    absences: Sequence[Absence] = ()
    idle: Sequence[DayRange] = ()  # Free, with nothing under way.
    idle_before: IdleBefore | None = None
    money_ends_in: int | None = None  # The purse covers so many days.
    is_certain: bool = True  # No dice bear on the days above, those of the trainings aside.
    is_worked_out: bool = True


class Timeline(NamedTuple):
    """Everyone's lines, in the order of the roster."""

    today: int
    people: Sequence[PersonLines]
    reminders: Sequence[ReminderRow]
    fund_ends_in: int | None = None
    fund_is_certain: bool = True  # No dice bear on that day.

    @property
    def overview_days(self) -> int:
        """How far to look at first: a little past the coming year's reminders, or else past most ends."""
        days = [each.in_days for each in self.reminders if each.in_days <= LONGEST_OVERVIEW]
        if not days:
            forecasts = [line.forecast for person in self.people for line in person.trainings]
            ends = filter(None, (each.p90_days or each.median_days for each in forecasts))
            days = [min(end, LONGEST_OVERVIEW) for end in ends] or [USUAL_OVERVIEW]
        return max(SHORTEST_OVERVIEW, max(days) + max(days) // 8)


def merged(ranges: Iterable[DayRange]) -> list[DayRange]:
    """In order, with those that overlap or touch made one."""
    result: list[DayRange] = []
    for each in sorted(ranges):
        if result and each.first <= result[-1].last + 1:
            result[-1] = DayRange(result[-1].first, max(result[-1].last, each.last))
        else:
            result.append(each)
    return result


def gaps_between(ranges: Iterable[DayRange], last_day: int) -> Iterator[DayRange]:
    """The days from tomorrow to `last_day` that are in none of the ranges."""
    first = 1
    for each in merged(ranges):
        if first < each.first and first <= last_day:
            yield DayRange(first, min(each.first - 1, last_day))
        first = each.last + 1
    if first <= last_day:
        yield DayRange(first, last_day)
