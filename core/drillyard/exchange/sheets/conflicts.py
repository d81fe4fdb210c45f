"""Telling the GM where both sides have changed one amount, what became of it, and how to rule otherwise."""

from decimal import Decimal
from typing import NamedTuple

from drillyard.base.text import count, fold, number
from drillyard.commands.declaration import quote
from drillyard.exchange.sheets.amounts import TOTAL, UNSPENT, hours_in, put_into
from drillyard.exchange.sheets.reconciling import Price, Reconciliation, Sides
from drillyard.rules.characters import ZERO
from drillyard.systems.gurps.state import GurpsSkill, SheetLine


class Conflict(NamedTuple):
    """A value that both sides have changed, and what became of it."""

    subject: str | None  # None for an attribute, or for the points.
    text: str


class ConflictNotes:
    """Gathers the conflicts of one import."""

    def __init__(self, character_name: str, sides: Sides, result: Reconciliation, price: Price) -> None:
        self.conflicts: list[Conflict] = []
        self._who = quote(character_name)
        self._sides = sides
        self._result = result
        self._price = price

    def note_attribute(self, name: str, here: int, on_sheet: int, level: int) -> None:
        if level != here or level != on_sheet:
            text = f"{name} has moved to {here} here, and to {on_sheet} on the sheet. It is now {level}."
            self.conflicts.append(
                Conflict(None, text + self._remedy(fold(name), level, f"set {self._who} {name}="))
            )

    def note_subject(
        self, earlier: SheetLine, here: GurpsSkill, on_sheet: GurpsSkill, merged: GurpsSkill
    ) -> None:
        key = here.key
        doubts = self._result.doubts
        has_new_hours = hours_in(key) in doubts and earlier.study_hours != on_sheet.study_hours
        if put_into(key) not in doubts and not has_new_hours:
            return
        text = (
            f"it had {_in_words(earlier, here)}, and has {_in_words(here, here)} here and "
            f"{_in_words(on_sheet, here)} on the sheet. It now has {_in_words(merged, here)}."
        )
        if here.kind == "skill" and put_into(key) in doubts:
            text += self._remedy(key, merged.points, f"skill {self._who} {quote(merged.name)} points=")
        self.conflicts.append(Conflict(merged.name, text))

    def _remedy(self, key: str, now: Decimal | int, command: str) -> str:
        """The commands that give the other reading. `command` lacks only its value."""
        doubt = self._result.doubts[put_into(key)]
        change = -doubt.overlap if doubt.is_added else doubt.overlap
        remedy = command + number(now + change)
        if TOTAL in self._sides.on_sheet and TOTAL not in self._result.doubts:
            remedy += f", then award {self._who} points={number(-self._price(key, ZERO, change))}"
        return f" If the gains are {'the same' if doubt.is_added else 'separate'}: {remedy}"

    def note_points(self) -> None:
        doubts = self._result.doubts
        if TOTAL in doubts:
            points = doubts[TOTAL].overlap
            text = (
                f"of the change in the sheet's total, {count(points, 'point')} came from here. That counts "
                f"only once. If the gains are separate: award {self._who} points={number(points)}"
            )
            self.conflicts.append(Conflict(None, text))
        if UNSPENT in doubts:
            here = number(self._sides.here[UNSPENT])
            on_sheet = number(self._sides.on_sheet[UNSPENT])
            text = (
                f"the unspent points stay at {here}, though the sheet has {on_sheet}. "
                f"If the sheet is right: set {self._who} points={on_sheet}"
            )
            self.conflicts.append(Conflict(None, text))


def _in_words(amounts: GurpsSkill | SheetLine, subject: GurpsSkill) -> str:
    put_in = (
        count(amounts.points, "point")
        if subject.kind == "skill"
        else count(amounts.trait_level or 0, "level")
    )
    hours = count(amounts.study_hours, "hour")
    if subject.kind == "attribute":
        return hours
    return f"{put_in} and {hours}" if amounts.study_hours else put_in
