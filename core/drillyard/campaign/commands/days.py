"""Advancing days, and the calendar that names them."""

import re
from datetime import date
from typing import cast

from msgspec.structs import replace

from drillyard.campaign.calendar import GREGORIAN, Calendar
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import ROLLS
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.run import STOPS, Pending, run_days
from drillyard.campaign.state import State
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.values import DAYS, MOST_DAYS, NAME, Choice, Kind
from drillyard.rules.wording import fold

WEEK = 7
LONGEST_WAIT = 3_650  # Where `advance next` gives up.
SPAN_FORM = re.compile(r"(.*?[0-9]) ?(d|days?|w|wks?|weeks?)?")
DAY_NUMBER = re.compile(r"(?:day ?)?([0-9]{1,12})")


class Stops(Kind[frozenset[str]]):
    choices = ("none", "all", "stall,interruption", "level,stall,interruption", *STOPS)
    hint = f"all, none, or some of {','.join(STOPS)}"

    def parse(self, text: str) -> frozenset[str]:
        words = {Choice("all", "none", *STOPS).parse(word) for word in text.replace(",", " ").split()}
        if "none" in words and len(words) > 1:
            raise Misunderstood("none cannot be listed with other stops.")
        return frozenset(STOPS if "all" in words else words - {"none"})


SPAN = name_param(
    "SPAN", NAME, "Days (12), weeks of 7 days (6w), or next: until something happens.", required=False
)
TO = Param("to", NAME, "Instead, the day or date to advance to.")
STOP = Param(
    "stop",
    Stops(),
    "What ends the run early: none, all, or some of level, critical, stall, end, interruption.",
    "none",
)
PENDING = Param(
    "pending",
    Choice("stop", "roll", "leave"),
    "A player's roll: stop for it, roll it, or leave it waiting.",
    "stop",
)
KIND = name_param("CALENDAR", Choice("gregorian", "none"), "Others come by import.", required=False)
TODAY = Param("today", NAME, "Today's date, such as 29 March 1622.")


def day_named(campaign: Campaign, text: str, *, past: bool = False) -> int:
    """Read a day's number, or its date. Without a year that is the next such day, or with `past` the last."""
    if plain := DAY_NUMBER.fullmatch(fold(text)):
        return int(plain[1])
    if not campaign.state.calendar:
        raise Misunderstood(f'"{text}" is not a day\'s number, and the campaign has no calendar for dates.')
    return campaign.state.calendar.day_of(text, campaign.state.day, past=past)


def days_in(draft: Draft, text: str) -> int:
    if not (span := SPAN_FORM.fullmatch(fold(text))):
        raise Misunderstood(f'"{text}" is not a span of time. Try 12 for days, or 6w for weeks.')
    days = DAYS.parse(span[1])
    if span[2] and span[2].startswith("w"):
        days *= WEEK
        calendar = draft.state.calendar
        if calendar and len(calendar.weekdays) not in (0, WEEK):
            draft.tell(
                f"{text} is {days:,} days: w means {WEEK} days, as in the rules, "
                f"though this calendar's week has {len(calendar.weekdays)}."
            )
    if days > MOST_DAYS:
        raise Refusal(f"One run is at most {MOST_DAYS:,} days.")
    return days


@command(
    "advance",
    "Advance one day, a run of days, or until something happens.",
    names=(SPAN,),
    rest=" ",
    keys=(TO, STOP, PENDING, ROLLS),
    hotkeys=(
        Hotkey("d", "", "Day", at_once=True),
        Hotkey("D", "", "Days…", preset={STOP.key: "stall,interruption"}),
    ),
    previews=False,
)
def advance(draft: Draft, given: Given) -> None:
    span, pending = given.get(SPAN) or "1", cast(Pending, given[PENDING])
    if TO in given:
        if SPAN in given:
            raise Misunderstood("Give a span or to=, not both.")
        days = day_named(draft, given[TO]) - draft.state.day
        if not 1 <= days <= MOST_DAYS:
            raise Refusal(
                f"to= must lie 1 to {MOST_DAYS:,} days after today, which is {draft.when(draft.state.day)}."
            )
        run_days(draft, days, given[STOP], pending)
    elif fold(span) == "next":
        run_days(draft, LONGEST_WAIT, given[STOP] if STOP in given else STOPS, pending, open_ended=True)
    else:
        run_days(draft, days_in(draft, span), given[STOP], pending)


def set_calendar(state: State, kind: str | None, today: str | None) -> None:
    calendar = {"gregorian": GREGORIAN, "none": None, None: state.calendar}[kind]
    if calendar is None and (today or not kind):
        raise Refusal("The campaign has no calendar. Try: calendar gregorian today=2027-01-31")
    if calendar is GREGORIAN:
        calendar = _dated(calendar, date.today().isoformat(), state.day)
    state.calendar = _dated(calendar, today, state.day) if calendar and today else calendar


def _dated(calendar: Calendar, text: str, day: int) -> Calendar:
    """The calendar in which a day has this date. Without a year, the date lies in that day's present year."""
    new_year = calendar.ordinal(calendar.locate(day)[0], 0, 1) - calendar.day_zero
    return replace(calendar, day_zero=calendar.day_zero + calendar.day_of(text, new_year - 1) - day)


@command("calendar", "Choose the calendar, or set today's date in it.", names=(KIND,), keys=(TODAY,))
def calendar(draft: Draft, given: Given) -> None:
    set_calendar(draft.state, given.get(KIND), given.get(TODAY))
    today = draft.date(draft.state.day)
    draft.log("rule", f"Today is {today}." if today else "Days now have only numbers.")
