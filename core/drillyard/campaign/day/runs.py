"""A run of days, and the things that stop it early."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.text import listing
from drillyard.campaign.day.fast_forward import FastForward
from drillyard.campaign.day.passing import DayByDay, pass_day
from drillyard.campaign.day.rolling import answer
from drillyard.campaign.day.stalls import logging_stalls, students_of
from drillyard.campaign.draft import Draft, RunOfDays
from drillyard.campaign.model.paydays import gains_over_time
from drillyard.campaign.model.state import Reminder, State, oldest_first
from drillyard.campaign.reminders import log_due_reminders
from drillyard.campaign.schedule.slots import Schedule
from drillyard.rules.rolls import CRITICALS

STOPS = {
    "level": "a level was gained",
    "critical": "a roll was critical",
    "stall": "a training stalled",
    "end": "a training, a status or a wound ended",
    "interruption": "one more idle day would interrupt a training",
    "purse": "a purse will soon run dry",
}
# What to do about a player's roll: stop for it, have the app roll it, or leave it waiting.
Pending = Literal["stop", "roll", "leave"]


def run_days(
    draft: Draft, days: int, stops: Collection[str], pending: Pending, *, open_ended: bool = False
) -> None:
    """`open_ended` is for a run that has no day in mind, and ends when nothing more can happen."""
    first_day = draft.state.day
    last_day = first_day + days
    _deal_with_waiting_rolls(draft, pending)
    if open_ended and not _anything_ahead(draft.state, draft.schedule):
        raise Refusal(
            "Nothing is under way, so nothing would happen. Start a training, or give a number of days."
        )
    passing = FastForward(draft) if days > 1 else DayByDay(draft)
    why_stopped = ""
    reminders: list[Reminder] = []
    while not why_stopped and draft.state.day < last_day and not draft.dice.has_run_out:
        draft.seal_records()
        pass_day(draft, passing, may_wait=pending != "roll")
        if pending == "leave":
            _deal_with_waiting_rolls(draft, pending)
        reminders = log_due_reminders(draft)
        if not draft.dice.is_replay:  # A replayed run reaches the day that it did, whatever happens.
            why_stopped = _named(reminders) or _reason_to_stop(
                draft, passing.schedule, stops, open_ended=open_ended
            )
        if draft.on_progress and not draft.on_progress(draft.state.day - first_day, days):
            why_stopped = why_stopped or "you stopped it"
    passing.finish()
    _report_end(draft, why_stopped, days, None if open_ended else last_day)
    if reminders and days > 1 and draft.state.day == last_day and not open_ended:  # A digest leaves it out.
        draft.tell(f"Today has {_named(reminders)}.")


def _report_end(draft: Draft, why_stopped: str, days: int, last_day: int | None) -> None:
    today = draft.state.day
    draft.run = RunOfDays(goal_day=None)
    if last_day is None:
        draft.tell(f"Stopped on {draft.when(today)}: {why_stopped or f'nothing happened in {days:,} days'}.")
    elif why_stopped and today < last_day:
        draft.run = RunOfDays(goal_day=last_day)
        draft.tell(
            f"Stopped on {draft.when(today)}, {last_day - today} short of day {last_day}: {why_stopped}."
        )


def _deal_with_waiting_rolls(draft: Draft, pending: Pending) -> None:
    waiting = oldest_first(draft.state.waiting)
    if draft.dice.is_replay and pending == "stop":  # Any that holds up the days is new, so the app throws it.
        waiting = [roll for roll in waiting if not roll.left]
        pending = "roll"
    if not waiting:
        return
    if pending == "roll":
        with logging_stalls(draft, [student for roll in waiting for student in students_of(draft, roll)]):
            for roll in waiting:
                answer(draft, roll, None, may_wait=False)
    elif pending == "leave":
        draft.change_waiting_rolls(lambda roll: roll if roll.left else replace(roll, left=True))
    elif names := [f"{draft.name_of(roll.roller)} ({roll.subject})" for roll in waiting if not roll.left]:
        raise Refusal(
            f"A roll waits for {listing(names)}. Answer it with rolled, or advance with pending=roll "
            "or pending=leave."
        )


def _named(reminders: Sequence[Reminder]) -> str:
    """Empty if there are none."""
    texts = listing(f'"{each.text}"' for each in reminders)
    return texts and f"a reminder, {texts}"


def _reason_to_stop(draft: Draft, tomorrow: Schedule, stops: Collection[str], *, open_ended: bool) -> str:
    if any(not roll.left for roll in draft.state.waiting.values()):
        return "a roll waits for a player"
    happened = set(_happenings(draft, tomorrow)) if stops else set()
    if reasons := [reason for stop, reason in STOPS.items() if stop in stops and stop in happened]:
        return listing(reasons)
    if open_ended and not _anything_ahead(draft.state, tomorrow):
        return "nothing more is under way"
    return ""


def _happenings(draft: Draft, tomorrow: Schedule) -> Iterator[str]:
    """Which of the stops the day that has just passed brought."""
    for event in draft.events:
        if event.levels:
            yield "level"
        if event.roll and event.roll.result in CRITICALS:
            yield "critical"
        if event.kind in ("stall", "purse"):
            yield event.kind
        if event.kind in ("training", "change"):
            yield "end"
    if any(slot.days_to_interruption == 1 for slot in tomorrow.values()):
        yield "interruption"


def _anything_ahead(state: State, tomorrow: Schedule) -> bool:
    """Whether more days could bring anything but wages and upkeep."""
    if state.reminders:
        return True
    for slot in tomorrow.values():
        pays_own_way = not slot.lesson.training.from_fund
        is_saving_up = slot.short_of_money and pays_own_way and gains_over_time(slot.lesson.student)
        if slot.state == "active" or is_saving_up or slot.days_to_interruption:
            return True
    return any(each.status_ends or each.wounds_end for each in state.characters.values())
