"""A campaign's calendar: the date of each day, and the day of each date."""

import re
from typing import Literal

from drillyard.rules.errors import Misunderstood, Refusal, suggestion
from drillyard.rules.model import Value
from drillyard.rules.wording import fold, listing

ALL_NUMBERS = re.compile(r"(-?[0-9]{1,7})[-/. ] ?([0-9]{1,3})[-/. ] ?([0-9]{1,7})\.?")
NUMBER = re.compile(r"(?:(?<!\w)-)?[0-9]+")
LONGEST_NUMBER = 8
GREGORIAN_CYCLE = 400
LETTERS = re.compile(r"[^\W0-9]+")
ORDINAL_ENDING = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)(?![^\W0-9])")
LINKING_WORDS = ("the", "of", "in", "day", "year")
BEFORE_CHRIST = ("bc", "bce")
AFTER_CHRIST = ("ad", "ce")


def _whole_words(words: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<![^\W0-9]){re.escape(words)}(?![^\W0-9])", text)


class Month(Value, frozen=True):
    name: str
    days: int
    leap_days: int
    festival: bool = False
    skips_week: bool = False
    first_weekday: int | None = None  # For a month that always starts on the same one.
    first_number: int = 1  # Of its first day. A month that a festival splits goes on counting.


class Calendar(Value, frozen=True):
    name: str
    months: tuple[Month, ...]
    weekdays: tuple[str, ...] = ()
    leap_rule: Literal["none", "gregorian", "custom"] = "none"
    leap_every: int = 0
    leap_from: int = 0  # The year from which the rule counts.
    first_weekday: int = 0  # Of the first day of year 0.
    day_zero: int = 0  # The campaign's day 0, counted from the first day of year 0.
    era: str = ""  # What is written beside a year, such as DR.

    @property
    def counts_bc(self) -> bool:
        """Whether the years before 1 are those before Christ, among which there is no year 0."""
        return self.leap_rule == "gregorian" and [each.name for each in self.months] == list(GREGORIAN_MONTHS)

    def year_name(self, year: int) -> str:
        return f"{1 - year} BC" if year < 1 and self.counts_bc else str(year)

    def leap_years_before(self, year: int) -> int:
        """Counted from year 0, and negative for earlier years."""

        def multiples(step: int) -> int:
            return (year - self.leap_from - 1) // step - (-self.leap_from - 1) // step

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
        cycle = self.leap_every or GREGORIAN_CYCLE
        year = ordinal * cycle // self.days_before(cycle)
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
        if (first := self.months[month].first_weekday) is not None:
            return self.weekdays[(first + day - 1) % len(self.weekdays)]
        earlier = zip(self.months[:month], self.month_lengths(year), strict=False)
        days = (
            self.days_before(year, in_weeks=True) + sum(n for m, n in earlier if not m.skips_week) + day - 1
        )
        return self.weekdays[(self.first_weekday + days) % len(self.weekdays)]

    def date(self, campaign_day: int, *, with_weekday: bool = False) -> str:
        year, month, day = self.locate(campaign_day)
        one_day_festival = self.months[month].festival and self.month_lengths(year)[month] == 1
        weekday = self.weekday(year, month, day) if with_weekday else ""
        words = (
            "" if weekday[:1].isdigit() else weekday,  # `3rd 13 Hammer` would read as two dates.
            "" if one_day_festival else str(day + self.months[month].first_number - 1),
            self.months[month].name,
            self.year_name(year),
        )
        return " ".join(filter(None, words))

    def day_of(self, text: str, today: int, *, past: bool = False) -> int:
        """Read `29 March 2022`, `March 29`, `Midwinter` or `2022-03-29`.

        With no year it is the next such day, or with `past` the latest so far.
        """
        year, month, number, weekday = self._read(fold(text))
        day = 1 if number is None else number - self.months[month].first_number + 1
        this_year, step = self.locate(today)[0], -1 if past else 1
        nearby = range(this_year, this_year + step * (max(self.leap_every, 8) + 1), step)
        for candidate in nearby if year is None else [year]:
            if 1 <= day <= self.month_lengths(candidate)[month]:
                found = self.ordinal(candidate, month, day) - self.day_zero
                if year is not None or (found > today) != past:
                    self._check_weekday(found, weekday)
                    return found
        lack = "does not fall" if number is None else f"has no day {number}"
        raise Refusal(
            f"{self.months[month].name} {lack} in {'any year' if year is None else self.year_name(year)}."
        )

    def _check_weekday(self, campaign_day: int, typed: str) -> None:
        actual = self.weekday(*self.locate(campaign_day))
        if typed and typed != actual:
            raise Refusal(f"{self.date(campaign_day)} is {actual or 'outside the week'}, not {typed}.")

    def _not_a_date(self, text: str, why: str) -> Misunderstood:
        year, month, day = self.locate(0)
        forms = [self.date(0), f"{self.months[month].name} {day + self.months[month].first_number - 1}"]
        forms.append(f"{abs(year):04}-01-01")
        if self.counts_bc:
            forms.append("15 March 44 BC")
        return Misunderstood(f'"{text}" {why}. Write it like {listing(forms, "or")}.')

    def _read(self, text: str) -> tuple[int | None, int, int | None, str]:
        """The year if there is one, the month, the day unless a festival has only one, and any weekday."""
        if numeric := ALL_NUMBERS.fullmatch(text):
            return *self._read_numbers(text, *numeric.groups()), ""
        month, before, after = self._split_at_month(text)
        weekday, era = self._read_words(text, f"{before} {after}")
        year, day = self._read_year_and_day(text, self.months[month], before, after)
        if era and year is None:
            raise self._not_a_date(text, "has an era but no year")
        if era and year is not None and year < 1 and self.counts_bc:
            raise self._not_a_date(text, "has an era, so its year is counted from 1")
        if year is not None and era in BEFORE_CHRIST and self.counts_bc:
            year = 1 - year
        return year, month, day, weekday

    def _read_words(self, text: str, rest: str) -> tuple[str, str]:
        """The weekday and the era among the words around the month. Any other word is refused."""
        weekday = era = ""
        rest = ORDINAL_ENDING.sub(" ", rest.replace(".", ""))
        for name in sorted(self.weekdays, key=len, reverse=True):
            if not name[:1].isdigit() and (found := _whole_words(fold(name), rest)):
                weekday = name
                rest = rest[: found.start()] + rest[found.end() :]
                break
        eras = (*BEFORE_CHRIST, *AFTER_CHRIST) if self.counts_bc else ()
        for name in filter(None, (*eras, fold(self.era.replace(".", "")))):
            if found := _whole_words(name, rest):
                era = name
                rest = rest[: found.start()] + rest[found.end() :]
                break
        for word in LETTERS.findall(rest):
            shortened = [name for name in self.weekdays if len(word) > 2 and fold(name).startswith(word)]
            if len(shortened) == 1 and not weekday:
                weekday = shortened[0]
            elif word not in LINKING_WORDS:
                raise self._not_a_date(text, f'has "{word}", which means nothing in this calendar')
        return weekday, era

    def _read_year_and_day(
        self, text: str, month: Month, before: str, after: str
    ) -> tuple[int | None, int | None]:
        numbers = NUMBER.findall(f"{before} {after}")
        if all(len(number) <= LONGEST_NUMBER for number in numbers):
            only_day = month.festival and max(month.days, month.leap_days) == 1
            match [int(number) for number in numbers]:
                case [] if only_day:
                    return None, None
                case [year] if only_day and (year != 1 or not before.strip()):
                    return year, None
                case [day] if day < month.first_number + max(month.days, month.leap_days, 99):
                    return None, day
                case [year, day] if len(numbers[0]) > 3 > len(numbers[1]):
                    return year, day
                case [day, year]:
                    return year, day
        raise self._not_a_date(text, "is not a date")

    def _read_numbers(self, text: str, first: str, second: str, last: str) -> tuple[int, int, int]:
        ordinary = [index for index, month in enumerate(self.months) if not month.festival]
        if len(first) > 2:
            readings = {(int(first), int(second), int(last))}
        elif len(last) > 2:
            readings = {(int(last), int(second), int(first)), (int(last), int(first), int(second))}
        else:
            readings = set()
        dates = [
            (year, ordinary[month - 1], day) for year, month, day in readings if 0 < month <= len(ordinary)
        ]
        if readings and not dates:
            raise Misunderstood(f"{text} is not a date: the months run from 1 to {len(ordinary)}.")
        if len(dates) != 1:
            raise Misunderstood(
                f"{text} could be read in several ways. Name the month, or put the whole year first."
            )
        return dates[0]

    def _split_at_month(self, text: str) -> tuple[int, str, str]:
        names = [fold(month.name) for month in self.months]
        for name in sorted(names, key=len, reverse=True):
            if found := re.search(rf"(?<![^\W0-9])-?{re.escape(name)}-?(?![^\W0-9])", text):
                return names.index(name), text[: found.start()], text[found.end() :]
        for word in re.finditer(r"-?([^\W0-9]{3,})-?", text):
            if word[1] in map(fold, self.weekdays):
                continue
            shortened = [index for index, name in enumerate(names) if name.startswith(word[1])]
            if len(shortened) == 1:
                return shortened[0], text[: word.start()], text[word.end() :]
        near = suggestion(text.strip("0123456789 ,"), (month.name for month in self.months))
        refusal = self._not_a_date(text, f"names no month of the {self.name} calendar")
        raise Misunderstood(f"{refusal}{near}")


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
