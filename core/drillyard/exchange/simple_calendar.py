"""Reading the calendars of Simple Calendar, a module for Foundry: its presets and its exports."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from drillyard.campaign.model.calendar import Calendar, Month
from drillyard.base.text_files import decode, read_file
from drillyard.exchange.documents import LARGEST_FILE, Misread, in_file, parse_json, shaped
from drillyard.exchange.names import plain
from drillyard.base.errors import Misunderstood, Refusal, suggestion
from drillyard.base.text import fold

Days = Annotated[int, Meta(ge=0, le=999)]
Year = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]


class Named(Struct, rename="camel"):
    name: str = ""


class MonthSettings(Named):
    number_of_days: Days = 0
    number_of_leap_year_days: Days | None = None
    numeric_representation_offset: Days = 0
    intercalary: bool = False
    intercalary_include: bool = False
    starting_weekday: Days | None = None  # Counted from 1.


class YearSettings(Struct, rename="camel"):
    numeric_representation: Year = 1
    first_weekday: Days = 0  # Of the first day of `year_zero`.
    year_zero: Year = 0
    prefix: str = ""
    postfix: str = ""


class LeapYears(Struct, rename="camel"):
    rule: Literal["none", "gregorian", "custom"] = "none"
    custom_mod: Annotated[int, Meta(ge=0, le=10_000)] = 0
    starting_year: Year = 0


class CurrentDate(Struct):
    year: Year
    month: Days = 0
    day: Days = 0


class Settings(Struct, rename="camel"):
    months: Annotated[list[MonthSettings], Meta(min_length=1, max_length=200)]
    name: str = ""
    weekdays: Annotated[list[Named], Meta(max_length=200)] = []
    year: YearSettings = field(default_factory=YearSettings)
    leap_year: LeapYears = field(default_factory=LeapYears)
    current_date: CurrentDate | None = None


class File(Struct):
    calendar: Settings | None = None
    calendars: list[Settings] = []


def is_calendar(data: Any) -> bool:
    return isinstance(data, dict) and bool(data.get("calendar") or data.get("calendars"))


def calendar_in_file(name: str, built_in: Iterable[str]) -> Calendar:
    """For a new campaign, whose day 0 is the file's current date."""
    if not Path(name).suffix and not Path(name).exists():
        near = suggestion(name, built_in)
        raise Misunderstood(f'calendar: "{name}" is not none, gregorian or a file.{near}')
    text = decode(read_file(Path(name), LARGEST_FILE), name)
    try:
        if not is_calendar(data := parse_json(text)):
            raise Refusal("this is not a calendar. Export one from Simple Calendar.")
        return read_calendar(data, Path(name).stem, 0)
    except Refusal as refusal:
        raise in_file(name, refusal) from None


def read_calendar(data: dict[str, Any], file_stem: str, today: int) -> Calendar:
    """The file's first calendar, with its current date on the campaign's day `today`."""
    file = shaped(data, File)
    settings = file.calendar or file.calendars[0]
    leap, year = settings.leap_year, settings.year
    rule = "none" if leap.rule == "custom" and not leap.custom_mod else leap.rule
    calendar = Calendar(
        plain(settings.name) or plain(file_stem) or "imported",
        tuple(_months(settings.months, has_leap_years=rule != "none")),
        tuple(plain(weekday.name) for weekday in settings.weekdays),
        rule,
        leap.custom_mod if rule == "custom" else 0,
        leap.starting_year,
        era=plain(year.postfix) or plain(year.prefix),
    )
    if not (any(month.days for month in calendar.months) and any(m.leap_days for m in calendar.months)):
        raise Misread("at months", "a year of this calendar has no days.")
    now = settings.current_date or CurrentDate(year.numeric_representation)
    lengths = calendar.month_lengths(now.year)
    if settings.current_date and (now.month >= len(lengths) or now.day >= lengths[now.month]):
        raise Misread("at currentDate", "the calendar has no such day. Set the date, and export it again.")
    weekday = year.first_weekday - calendar.days_before(year.year_zero, in_weeks=True)
    return replace(
        calendar,
        first_weekday=weekday % (len(calendar.weekdays) or 1),
        day_zero=calendar.ordinal(now.year, now.month, now.day + 1) - today,
    )


def _months(months: list[MonthSettings], *, has_leap_years: bool) -> Iterator[Month]:
    taken = set()
    for place, month in enumerate(months, 1):
        name = plain(month.name) or f"Month ({place})"
        name = f"{name} ({place})" if fold(name) in taken else name  # So that a date names one day.
        taken.add(fold(name))
        leap_days = month.number_of_leap_year_days if has_leap_years else None
        yield Month(
            name,
            month.number_of_days,
            month.number_of_days if leap_days is None else leap_days,
            month.intercalary,
            month.intercalary and not month.intercalary_include,
            None if month.starting_weekday is None else month.starting_weekday - 1,
            month.numeric_representation_offset + 1,
        )
