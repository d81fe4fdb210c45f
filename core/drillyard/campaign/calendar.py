"""A campaign's calendar: the date of each day, and the day of each date."""

import re
from typing import Literal

from drillyard.rules.errors import Misunderstood, Refusal, suggestion
from drillyard.rules.model import Value
from drillyard.rules.wording import fold

ISO_DATE = re.compile(r"(-?[0-9]{1,7})[-/.]([0-9]{1,2})[-/.]([0-9]{1,3})")
GREGORIAN_CYCLE = 400


class Month(Value, frozen=True):
    name: str
    days: int
    leap_days: int
    festival: bool = False
    skips_week: bool = False


class Calendar(Value, frozen=True):
    name: str
    months: tuple[Month, ...]
    weekdays: tuple[str, ...] = ()
    leap_rule: Literal["none", "gregorian", "custom"] = "none"
    leap_every: int = 0
    first_weekday: int = 0  # Of the first day of year 0.
    day_zero: int = 0  # The campaign's day 0, counted from the first day of year 0.

    def leap_years_before(self, year: int) -> int:
        """Counted from year 0, and negative for earlier years."""

        def multiples(step: int) -> int:
            return -(-year // step)

        if self.leap_rule == "gregorian":
            return multiples(4) - multiples(100) + multiples(GREGORIAN_CYCLE)
        return multiples(self.leap_every) if self.leap_rule == "custom" else 0

    def month_lengths(self, year: int) -> list[int]:
        leap = self.leap_years_before(year + 1) > self.leap_years_before(year)
        return [month.leap_days if leap else month.days for month in self.months]

    def days_before(self, year: int, *, in_weeks: bool = False) -> int:
        months = [month for month in self.months if not (in_weeks and month.skips_week)]
        common, leap = sum(month.days for month in months), sum(month.leap_days for month in months)
        return year * common + self.leap_years_before(year) * (leap - common)

    def ordinal(self, year: int, month: int, day: int) -> int:
        """Days since the first of year 0. `month` counts from 0, and `day` from 1."""
        return self.days_before(year) + sum(self.month_lengths(year)[:month]) + day - 1

    def locate(self, campaign_day: int) -> tuple[int, int, int]:
        """The year, month and day, as `ordinal` takes them."""
        ordinal = self.day_zero + campaign_day
        year = ordinal * GREGORIAN_CYCLE // self.days_before(GREGORIAN_CYCLE)
        while self.days_before(year) > ordinal:
            year -= 1
        while self.days_before(year + 1) <= ordinal:
            year += 1
        day, month, lengths = ordinal - self.days_before(year), 0, self.month_lengths(year)
        while day >= lengths[month]:
            day -= lengths[month]
            month += 1
        return year, month, day + 1

    def weekday(self, year: int, month: int, day: int) -> str:
        if not self.weekdays or self.months[month].skips_week:
            return ""
        earlier = zip(self.months[:month], self.month_lengths(year), strict=False)
        days = (
            self.days_before(year, in_weeks=True) + sum(n for m, n in earlier if not m.skips_week) + day - 1
        )
        return self.weekdays[(self.first_weekday + days) % len(self.weekdays)]

    def date(self, campaign_day: int, *, with_weekday: bool = False) -> str:
        year, month, day = self.locate(campaign_day)
        one_day_festival = self.months[month].festival and self.month_lengths(year)[month] == 1
        weekday = self.weekday(year, month, day) if with_weekday else ""
        return f"{weekday} {'' if one_day_festival else f'{day} '}{self.months[month].name} {year}".lstrip()

    def day_of(self, text: str, today: int) -> int:
        """Read `29 March 2022`, `March 29`, `Midwinter` or `2022-03-29`. With no year: the next one."""
        year, month, day = self._read(fold(text))
        this_year = self.locate(today)[0]
        for candidate in range(this_year, this_year + 101) if year is None else [year]:
            found = self.ordinal(candidate, month, day) - self.day_zero
            if 1 <= day <= self.month_lengths(candidate)[month] and (year is not None or found > today):
                return found
        raise Refusal(f"{self.months[month].name} has no day {day}{'' if year is None else f' in {year}'}.")

    def _read(self, text: str) -> tuple[int | None, int, int]:
        if numeric := ISO_DATE.fullmatch(text):
            year, number, day = map(int, numeric.groups())
            ordinary = [index for index, month in enumerate(self.months) if not month.festival]
            if len(numeric[1]) < 3 or not 1 <= number <= len(ordinary):
                raise Misunderstood(
                    f"{text} could be read in several ways. Name the month, or put the year first."
                )
            return year, ordinary[number - 1], day
        month, before, after = self._split_at_month(text)
        days, years = (re.findall(r"(?<!\w)-?[0-9]{1,7}", part) for part in (before, after))
        if not days and self.months[month].festival and self.months[month].leap_days == 1 and len(years) < 2:
            days = ["1"]
        numbers = [int(number) for number in days + years]
        if len(numbers) not in (1, 2):
            raise Misunderstood(f'"{text}" is not a date. Write it like {self.date(0)}.')
        return numbers[1] if numbers[1:] else None, month, numbers[0]

    def _split_at_month(self, text: str) -> tuple[int, str, str]:
        names = [fold(month.name) for month in self.months]
        for name in sorted(names, key=len, reverse=True):
            if found := re.search(rf"(?<![^\W0-9])-?{re.escape(name)}-?(?![^\W0-9])", text):
                return names.index(name), text[: found.start()], text[found.end() :]
        for word in re.finditer(r"-?([^\W0-9]{3,})-?", text):
            shortened = [index for index, name in enumerate(names) if name.startswith(word[1])]
            if len(shortened) == 1:
                return shortened[0], text[: word.start()], text[word.end() :]
        near = suggestion(text.strip("0123456789 ,"), (month.name for month in self.months))
        raise Misunderstood(f'"{text}" names no month of the {self.name} calendar.{near}')


GREGORIAN_MONTHS = {
    "January": 31, "February": 28, "March": 31, "April": 30, "May": 31, "June": 30,
    "July": 31, "August": 31, "September": 30, "October": 31, "November": 30, "December": 31,
}  # fmt: skip
GREGORIAN = Calendar(
    "Gregorian",
    tuple(Month(name, days, days + (name == "February")) for name, days in GREGORIAN_MONTHS.items()),
    ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"),
    "gregorian",
    first_weekday=6,
)
