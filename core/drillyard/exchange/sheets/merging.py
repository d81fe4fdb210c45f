"""Merging a sheet with its character, so that both sides' changes since the last import are kept."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.frozen import replace
from drillyard.base.text import count, fold, number
from drillyard.base.value_types import HIGHEST_LEVEL
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.declaration import quote
from drillyard.exchange.names import some_of
from drillyard.exchange.sheets.amounts import (
    PAID,
    TOTAL,
    UNSPENT,
    Amounts,
    amounts_of,
    amounts_on,
    base_of,
    hours_in,
    put_into,
)
from drillyard.exchange.sheets.fitting import FittedSheet
from drillyard.exchange.sheets.reconciling import Reconciliation, Sides
from drillyard.exchange.sheets.sheet import within_range
from drillyard.exchange.sheets.trait_list import price_of_levels
from drillyard.rules.characters import ZERO, Level
from drillyard.rules.lessons import Learner
from drillyard.systems.gurps import traits
from drillyard.systems.gurps.attributes import FOURTH_EDITION_PRICES, attribute
from drillyard.systems.gurps.catalogue import built_in, definition_of
from drillyard.systems.gurps.levels import with_points
from drillyard.systems.gurps.state import (
    FOURTH,
    MOST_EIDETIC,
    GurpsCharacter,
    GurpsSkill,
    GurpsState,
    LastImport,
    SheetLine,
)

GONE_BUT_KEPT = "it is gone from the sheet, but stays for the work done here. forget takes it off."
KEPT_IN_THE_STATE = (traits.MAGERY, traits.EIDETIC_MEMORY)


class Conflict(NamedTuple):
    """A value that both sides have changed, and what became of it."""

    subject: str | None  # None for an attribute, or for the points.
    text: str


class Merge:
    """`character` is the result, but for its unspent points, which only the ledger may move."""

    def __init__(
        self,
        lookup: CampaignLookup,
        before: GurpsCharacter,
        fitted: FittedSheet,
        written: Mapping[str, Decimal],
    ) -> None:
        """`written` lists the gains that `sync` put on this copy of the sheet."""
        self.conflicts: list[Conflict] = []
        self._lookup = lookup
        self._before = before
        self._fitted = fitted
        self._written = Amounts(written)
        self._is_first = before.system_state.last_import is None
        self._earlier = before.system_state.last_import or LastImport("")
        self._on_sheet = fitted.as_last_import()
        names = [*FOURTH_EDITION_PRICES, *fitted.attributes]
        self._attribute_names = {fold(name): name for name in names}
        self._added: list[str] = []
        self._changed: list[str] = []
        self._dropped: list[str] = []
        self._with_gains_kept: list[str] = []
        self._sides = self._sides_to_compare()
        self._result = Reconciliation(self._sides, self._price)
        self.unspent_points = self._result.merged[UNSPENT]
        self.character = replace(
            before, attributes=self._attributes(), subjects=self._subjects(), system_state=self._state()
        )
        self._note_points()

    def summary(self) -> str:
        names_by_verb = {
            "adds": self._added,
            "changes": self._changed,
            "drops": self._dropped,
            "keeps the gains in": self._with_gains_kept,
        }
        parts = [f"{verb} {some_of(names)}" for verb, names in names_by_verb.items() if names]
        if self.unspent_points != self._before.points:
            parts.append(f"leaves {count(self.unspent_points, 'unspent point')}")
        if self.conflicts:
            parts.append(count(len(self.conflicts), "conflict"))
        return "; ".join(parts) or "nothing has changed"

    # What is compared.

    def _sides_to_compare(self) -> Sides:
        here = amounts_of(self._before)
        here[PAID] = self._before.points_out - self._earlier.points_taken
        own_before = amounts_on(self._earlier) - self._earlier.gains_held
        if self._earlier.total_points is not None:
            own_before.setdefault(TOTAL, ZERO)
        if self._is_first:  # The sheet's attributes stand.
            own_before.update({name: here[name] for name in map(put_into, self._attribute_names)})
        forgotten = own_before.subject_keys - here.subject_keys - self._attribute_names.keys()
        for key in forgotten:  # It comes back as the player has it.
            here.update({name: own_before[name] for name in (put_into(key), hours_in(key))})
        written = Amounts() if self._is_first else self._written
        return Sides(
            here, amounts_on(self._on_sheet), written, own_before, Amounts(self._earlier.gains_copied)
        )

    def _price(self, key: str, start: Decimal, end: Decimal) -> Decimal:
        if name := self._attribute_names.get(key):
            usual = FOURTH_EDITION_PRICES.get(name, 0)
            return (end - start) * self._fitted.sheet.attribute_costs.get(name, usual)
        subject = self._fitted.subjects.get(key) or self._before.subjects.get(key)
        definition = built_in(FOURTH, key) if key in KEPT_IN_THE_STATE else None
        if subject and subject.kind == "trait":
            definition = definition_of(Learner(self._lookup.ruleset.settings, self._before, subject))
        return price_of_levels(definition, int(start), int(end)) if definition else end - start

    def _merged_level(self, key: str, highest: int = HIGHEST_LEVEL) -> int:
        return max(0, min(int(self._result.merged[put_into(key)]), highest))

    # The character's parts.

    def _state(self) -> GurpsState:
        sheet = self._fitted.character.system_state
        before = self._before.system_state
        magery = self._merged_level(traits.MAGERY)
        if magery != before.magery and traits.MAGERY not in self._fitted.subjects:
            self._changed.append(f"magery to {magery}")
        eidetic = self._merged_level(traits.EIDETIC_MEMORY, MOST_EIDETIC)
        return replace(sheet, magery=magery, eidetic=eidetic, drill=before.drill, last_import=self._record())

    def _record(self) -> LastImport:
        held = self._result.held
        points_taken = self._earlier.points_taken + max(ZERO, self._before.points - self.unspent_points)
        if self._is_first:  # Whatever the file lists was gained under this character's name.
            held = Amounts(held | {name: each for name, each in self._written.items() if name != PAID})
            points_taken += self._before.points_out - self._written[PAID]
        return replace(
            self._on_sheet,
            gains_held=dict(held),
            gains_copied=dict(self._result.copied_so_far),
            points_taken=points_taken,
        )

    def _attributes(self) -> dict[str, Level]:
        before = self._before
        attributes = dict(before.attributes)
        for key, name in self._attribute_names.items():  # Each comes after the one that it is based on.
            above_base = int(self._result.merged[put_into(key)])
            level = within_range(base_of(name, attributes) + above_base)
            if above_base or name in attributes or name in self._fitted.attributes:
                attributes[name] = level
            if above_base != self._sides.here[put_into(key)]:
                self._changed.append(f"{name} to {level}")
            if above_base > self._sides.on_sheet[put_into(key)]:
                self._with_gains_kept.append(name)
            if put_into(key) in self._result.doubts:
                self._note_attribute(name, level)
        return attributes

    def _subjects(self) -> dict[str, GurpsSkill]:
        subjects = dict(self._before.subjects)
        for key, on_sheet in self._fitted.subjects.items():
            here = subjects.get(key)
            if here is None:
                subjects[key] = self._with_merged_amounts(on_sheet)
                self._added += [on_sheet.name] if on_sheet.kind != "attribute" else []
                continue
            merged = self._with_merged_amounts(self._as_on_sheet(here, on_sheet))
            if _what_shows(merged) != _what_shows(here):
                self._changed.append(merged.name)
            if (merged.trait_level, merged.points, merged.study_hours) > _progress(on_sheet) or (
                merged.relative != on_sheet.relative and not merged.points
            ):
                self._with_gains_kept.append(merged.name)
            subjects[key] = merged
            self._note_subject(here, on_sheet, merged)
        for key in sorted((self._earlier.skills.keys() - self._fitted.subjects.keys()) & subjects.keys()):
            if kept := self._gone_from_sheet(subjects.pop(key)):
                subjects[key] = kept
        return subjects

    def _as_on_sheet(self, here: GurpsSkill, on_sheet: GurpsSkill) -> GurpsSkill:
        """All but its amounts."""
        key = here.key
        last_line = self._earlier.skills.get(key)
        was_written = last_line is None and key in self._written.subject_keys and not self._is_first
        if here.kind == "attribute" or (was_written and here.kind == "skill"):
            return here
        # The GM's `define` stays, and so does the definition by which it was learned here.
        is_defined_here = here.definition is None and (last_line is not None or was_written)
        moved_without_points = here.relative != (last_line or SheetLine()).relative
        earlier_bonus = last_line.bonus if last_line else None
        earlier_talent = last_line.talent if last_line else None
        skill = replace(
            here,
            name=on_sheet.name,
            relative=here.relative if moved_without_points else on_sheet.relative,
            bonus=self._value(here, "bonus", earlier_bonus, here.bonus, on_sheet.bonus),
            talent=self._value(here, "talent", earlier_talent, here.talent, on_sheet.talent),
            definition=None if is_defined_here and here.kind == "skill" else on_sheet.definition,
            credit=on_sheet.credit,
            hours_per_point=on_sheet.hours_per_point,
            notes=on_sheet.notes,
        )
        if here.kind == "trait":  # Its price follows from the sheet's.
            return replace(skill, points=on_sheet.points, trait_level=on_sheet.trait_level)
        return skill

    def _value(self, skill: GurpsSkill, name: str, earlier: int | None, here: int, on_sheet: int) -> int:
        """Where both sides have changed it, the sheet's stands."""
        if on_sheet in (earlier, here):
            return here
        if earlier is not None and here != earlier:
            text = f"its {name} was {earlier}, and is {here} here but {on_sheet} on the sheet, which stands."
            self.conflicts.append(Conflict(skill.name, text))
        return on_sheet

    def _with_merged_amounts(self, subject: GurpsSkill) -> GurpsSkill:
        key = subject.key
        subject = replace(subject, study_hours=self._result.merged[hours_in(key)])
        if subject.kind == "trait":
            level = self._merged_level(key)
            if level == subject.trait_level:
                return subject
            points = subject.points + self._price(key, Decimal(subject.trait_level), Decimal(level))
            return replace(subject, trait_level=level, points=max(ZERO, points))
        points = max(ZERO, self._result.merged[put_into(key)])
        return (
            with_points(subject, points) if subject.kind == "skill" and points != subject.points else subject
        )

    def _gone_from_sheet(self, here: GurpsSkill) -> GurpsSkill | None:
        """Only what was gained here stays, since the player has the rest of its points back."""
        key = here.key
        left = self._with_merged_amounts(here)
        if here.kind == "trait" and not left.trait_level:
            left = replace(left, points=ZERO)
        was_the_players = key not in Amounts(self._earlier.gains_held).subject_keys or (
            self._sides.own_before[put_into(key)] > 0
        )
        drill = self._before.system_state.drill
        is_drilled = drill is not None and drill.skill == key
        is_in_training = self._lookup.training_in(self._before, key) is not None
        has_gains = any(_progress(left)) or left.relative != self._earlier.skills[key].relative
        if here.kind == "attribute":
            return left
        if not (has_gains or left.rights or is_in_training or is_drilled):
            self._dropped.append(here.name)
            return None
        if was_the_players:
            self.conflicts.append(Conflict(here.name, GONE_BUT_KEPT))
        else:
            self._with_gains_kept.append(here.name)
        return left

    # Where both sides have changed an amount.

    def _note_attribute(self, name: str, level: int) -> None:
        here = attribute(self._before, name)
        on_sheet = attribute(self._fitted.character, name)
        if level != here or level != on_sheet:
            text = f"{name} has moved to {here} here, and to {on_sheet} on the sheet. It is now {level}."
            self.conflicts.append(
                Conflict(None, text + self._remedy(fold(name), level, f"set {self._who} {name}="))
            )

    def _note_subject(self, here: GurpsSkill, on_sheet: GurpsSkill, merged: GurpsSkill) -> None:
        key = here.key
        doubts = self._result.doubts
        earlier = self._earlier.skills.get(key, SheetLine())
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

    def _note_points(self) -> None:
        doubts = self._result.doubts
        if TOTAL in doubts:
            points = doubts[TOTAL].overlap
            text = (
                f"the sheet's total has moved by {count(points, 'point')} that it had from here, which count "
                f"once. If they are separate: award {self._who} points={number(points)}"
            )
            self.conflicts.append(Conflict(None, text))
        if UNSPENT in doubts:
            on_sheet = number(self._sides.on_sheet[UNSPENT])
            text = (
                f"the unspent points stay at {number(self.unspent_points)}, though the sheet has {on_sheet}. "
                f"If the sheet is right: set {self._who} points={on_sheet}"
            )
            self.conflicts.append(Conflict(None, text))

    @property
    def _who(self) -> str:
        return quote(self._before.name)


def _progress(subject: GurpsSkill) -> tuple[int, Decimal, Decimal]:
    return subject.trait_level, subject.points, subject.study_hours


def _what_shows(subject: GurpsSkill) -> tuple[object, ...]:
    return *_progress(subject), subject.relative, subject.bonus, subject.talent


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
