"""A run of days, and the things that stop it early."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec.structs import replace

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.day import logging_stalls, pass_day
from drillyard.campaign.draft import Draft
from drillyard.campaign.lulls import Lulls
from drillyard.campaign.rolling import answer, students_of
from drillyard.campaign.schedule import wage_of
from drillyard.rules.errors import Refusal
from drillyard.rules.wording import listing

STOPS = {
    "level": "a level was gained",
    "critical": "a roll was critical",
    "stall": "a training stalled",
    "end": "a training, a status or a wound ended",
    "interruption": "one more idle day would interrupt a training",
}
Pending = Literal["stop", "roll", "leave"]


def run_days(
    draft: Draft, days: int, stops: Collection[str], pending: Pending, *, open_ended: bool = False
) -> None:
    """`open_ended` is for a run that has no day in mind, and ends when nothing more can happen."""
    state, first = draft.state, draft.state.day
    _deal_with_waiting_rolls(draft, pending)
    if open_ended and not anything_ahead(draft):
        raise Refusal(
            "Nothing is under way, so nothing would happen. Start a training, or give a number of days."
        )
    why, lulls = "", Lulls(draft) if days > 1 else None
    while not why and state.day < first + days and not draft.thrower.short:
        draft.shelve()
        pass_day(draft, may_wait=pending != "roll", lulls=lulls)
        happened = set(_happenings(draft)) if stops else set()
        why = listing(STOPS[stop] for stop in STOPS if stop in stops and stop in happened)
        if pending == "leave":
            _deal_with_waiting_rolls(draft, pending)
        elif any(not roll.left for roll in state.waiting):
            why = "a roll waits for a player"
        if not why and open_ended and not anything_ahead(draft):
            why = "nothing more is under way"
        if draft.watcher and not draft.watcher(state.day - first, days):
            why = why or "you stopped it"
    if lulls:
        lulls.cut_short()
    if open_ended and not why:
        why = f"nothing happened in {days:,} days"
    if why and (open_ended or state.day < first + days):
        draft.reply.goal_day = None if open_ended else first + days
        of = "" if open_ended else f", {first + days - state.day} short of day {first + days}"
        draft.tell(f"Stopped on {draft.when(state.day)}{of}: {why}.")
    draft.reply.since = draft.book.state


def _deal_with_waiting_rolls(draft: Draft, pending: Pending) -> None:
    state = draft.state
    if not state.waiting:
        return
    if pending == "roll":
        with logging_stalls(draft, students_of(state.waiting)):
            for roll in state.waiting:
                answer(draft, roll, None, may_wait=False)
    elif pending == "leave":
        state.waiting = tuple(replace(roll, left=True) for roll in state.waiting)
    elif names := [f"{draft.name_of(roll.roller)} ({roll.skill})" for roll in state.waiting if not roll.left]:
        raise Refusal(
            f"A roll waits for {listing(names)}. Answer it with rolled, or advance with pending=roll "
            "or pending=leave."
        )


def _happenings(draft: Draft) -> Iterator[str]:
    """Which of the stops the day that has just passed brought."""
    for event in draft.events:
        if event.levels:
            yield "level"
        if event.outcome and event.outcome.startswith("critical"):
            yield "critical"
        if event.kind == "stall":
            yield "stall"
        if event.kind in ("training", "change"):
            yield "end"
    if any(slot.countdown == 1 for slot in draft.schedule.values()):
        yield "interruption"


def anything_ahead(campaign: Campaign) -> bool:
    """Whether more days could bring anything but wages and upkeep."""
    for slot in campaign.schedule.values():
        student = slot.lesson.student
        saving_up = slot.short_of_money and wage_of(student) > student.upkeep
        if slot.state == "active" or saving_up or slot.countdown:
            return True
    return any(each.status_ends or each.wounds_end for each in campaign.state.characters.values())
