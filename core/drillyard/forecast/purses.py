"""How a purse changes over days that are all alike, and how long it covers the fees."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from drillyard.campaign.day.schedule import Slot, wage_of
from drillyard.rules.method import Demand, Lesson
from drillyard.rules.model import ZERO, Character, Training


class Money(NamedTuple):
    """What one person gains and pays on each day of a leg."""

    fees: Decimal = ZERO
    income: Decimal = ZERO  # Wage less upkeep, which come before the fees.
    earnings: Decimal = ZERO  # From the person's own students, which come after them.

    @property
    def change(self) -> Decimal:
        return self.income - self.fees + self.earnings


def money_of(person: Character, slots: Sequence[Slot]) -> Money:
    fees = ZERO
    earnings = ZERO
    for slot in slots:
        if slot.fee and slot.state == "active":
            training = slot.lesson.training
            if training.student == person.id:
                fees += slot.fee
            elif training.teacher == person.id:
                earnings += slot.fee
    return Money(fees, wage_of(person) - person.upkeep, earnings)


def days_until_turn(spare: Decimal, change: Decimal) -> int | None:
    """For how many days a fee stays covered, or stays uncovered. None is for ever.

    `spare` is what paying it would leave on the first day, and `change` is added to that each day.
    """
    if spare >= 0 > change:
        return int(spare // -change) + 1
    if spare < 0 < change:
        return ceil(-spare / change)
    return None


def days_until_turns(person: Character, money: Money, slots: Sequence[Slot]) -> Iterator[int]:
    """For each of a person's fees, the days until the purse ceases to cover it, or begins to."""
    assert person.money is not None
    available = person.money + money.income
    for slot in slots:
        if slot.fee and slot.lesson.student.id == person.id:
            if days := days_until_turn(available - slot.fee, money.change):
                yield days
            if slot.state == "active":
                available -= slot.fee


def terms_of(training: Training) -> Training:
    """A training without its progress."""
    return replace(training, days_done=0, served=ZERO, paid=ZERO, counts={})


def highest_fee(lesson: Lesson, demand: Demand) -> Decimal:
    """The most that one day can cost: a first day with all its hours, when any weekly price is due."""
    training = lesson.training
    if training.fee and not demand.free_hours:
        return training.fee  # It is due only while the teacher has something to teach, which can change.
    first_day = lesson.fork()
    first_day.training = terms_of(training)
    first_day.hours = training.hours or demand.full_day
    return lesson.method.fee(first_day, demand)


def is_sure_to_last(person: Character, daily_fees: Decimal, days: int) -> bool:
    """Whether a purse covers these fees for so many days, with no income but a wage that does not end."""
    assert person.money is not None
    wage = ZERO if person.status_ends else wage_of(person)
    loss = daily_fees + person.upkeep - wage
    return person.money >= max(loss, days * loss)
