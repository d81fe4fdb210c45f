"""Merging a sheet with its character, so that both sides' changes since the last import are kept."""

from collections.abc import Collection
from decimal import Decimal

from drillyard.base.frozen import replace
from drillyard.base.text import count, fold, listing
from drillyard.base.value_types import HIGHEST_LEVEL
from drillyard.campaign.lookup import CampaignLookup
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
from drillyard.exchange.sheets.conflicts import Conflict, ConflictNotes
from drillyard.exchange.sheets.fitting import FittedSheet
from drillyard.exchange.sheets.reconciling import Reconciliation, Sides
from drillyard.exchange.sheets.sheet import as_decimal, within_range
from drillyard.exchange.sheets.trait_list import price_of_levels
from drillyard.rules.characters import ZERO, Level
from drillyard.rules.rule_inputs import Learner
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


class Merge:
    """`character` is the result, but for its unspent points, which only the ledger may move."""

    def __init__(
        self,
        lookup: CampaignLookup,
        before: GurpsCharacter,
        fitted: FittedSheet,
        mark: str,
        undone_rows: Collection[str],
    ) -> None:
        """`mark` tells what this campaign's `sync` put on this copy of the sheet.

        `undone_rows` are the keys of those rows that have nothing left to hold.
        """
        self.undone_rows = undone_rows
        self._lookup = lookup
        self._before = before
        self._fitted = fitted
        self._written = Amounts(fitted.sheet.gains_written.get(mark, {}))
        self._prices_written = Amounts(fitted.sheet.rows_added.get(mark, {}))
        self._is_first = before.system_state.last_import is None
        self._earlier = before.system_state.last_import or LastImport("")
        self._keys_held = Amounts(self._earlier.gains_held).subject_keys
        self._on_sheet = fitted.as_last_import()
        names = [*FOURTH_EDITION_PRICES, *fitted.attributes]
        self._attribute_names = {fold(name): name for name in names}
        self._added: list[str] = []
        self._changed: list[str] = []
        self._dropped: list[str] = []
        self._with_gains_kept: list[str] = []
        self._sides = self._sides_to_compare()
        self._result = Reconciliation(self._sides, self._price)
        self._notes = ConflictNotes(before.name, self._sides, self._result, self._price)
        self.conflicts = self._notes.conflicts
        self.unspent_points = self._result.merged[UNSPENT]
        self.character = replace(
            before, attributes=self._attributes(), subjects=self._subjects(), system_state=self._state()
        )
        self._notes.note_points()

    def summary(self) -> str:
        names_by_verb = {
            "adds": self._added,
            "changes": self._changed,
            "drops": self._dropped,
            "keeps the gains in": self._with_gains_kept,
        }
        parts = [f"{verb} {some_of(names)}" for verb, names in names_by_verb.items() if names]
        if taken_back := self._taken_back():
            parts.append(f"leaves out what was taken back here ({listing(taken_back)})")
        if self.unspent_points != self._before.points:
            parts.append(f"leaves {count(self.unspent_points, 'unspent point')}")
        if self.conflicts:
            parts.append(count(len(self.conflicts), "conflict"))
        return "; ".join(parts) or "it brings nothing new"

    def _taken_back(self) -> list[str]:
        """The gains that sync wrote on the sheet, and that the character no longer has in full."""
        names = {key: subject.name for key, subject in self._fitted.subjects.items()} | self._attribute_names
        taken_back = [
            name
            for key, name in names.items()
            if self._sides.written.progress_in(key) > (ZERO, ZERO)
            and self._result.merged.progress_in(key) < self._sides.on_sheet.progress_in(key)
        ]
        if points := self._result.awards_taken_back:
            taken_back.append(count(points, "awarded point"))
        return taken_back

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
        levels_written = self._written[put_into(key)]
        if subject is None and levels_written and self._prices_written[key]:  # Both sides have taken it off.
            return as_decimal(float((end - start) * self._prices_written[key] / levels_written))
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
                self._notes.note_attribute(
                    name, attribute(before, name), attribute(self._fitted.character, name), level
                )
        return attributes

    def _subjects(self) -> dict[str, GurpsSkill]:
        subjects = dict(self._before.subjects)
        for key, on_sheet in self._fitted.subjects.items():
            if key in self.undone_rows:
                continue
            here = subjects.get(key)
            if here is None:
                subjects[key] = self._with_merged_amounts(on_sheet)
                is_emptied = self._is_written(key) and not any(_progress(subjects[key]))
                if on_sheet.kind != "attribute" and not is_emptied:
                    self._added.append(on_sheet.name)
                continue
            merged = self._with_merged_amounts(self._as_on_sheet(here, on_sheet))
            if _what_shows(merged) != _what_shows(here):
                self._changed.append(merged.name)
            rose_without_points = merged.relative != on_sheet.relative and not merged.points
            has_gains = _progress(merged) > _progress(on_sheet) or rose_without_points
            if has_gains and merged.name not in self._with_gains_kept:
                self._with_gains_kept.append(merged.name)
            subjects[key] = merged
            self._notes.note_subject(self._earlier.skills.get(key, SheetLine()), here, on_sheet, merged)
        for key in sorted((self._earlier.skills.keys() - self._fitted.subjects.keys()) & subjects.keys()):
            if kept := self._gone_from_sheet(subjects.pop(key)):
                subjects[key] = kept
        for key, here in self._before.subjects.items():
            is_only_here = key not in self._fitted.subjects and key not in self._earlier.skills
            if is_only_here and any(_progress(here)) and here.name not in self._with_gains_kept:
                self._with_gains_kept.append(here.name)
        return subjects

    def _as_on_sheet(self, here: GurpsSkill, on_sheet: GurpsSkill) -> GurpsSkill:
        """All but its amounts."""
        key = here.key
        last_line = self._earlier.skills.get(key)
        was_written = last_line is None and not self._is_first and self._is_written(key)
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
            credit=ZERO if is_defined_here and _is_credit_from_a_skill(on_sheet) else on_sheet.credit,
            hours_per_point=on_sheet.hours_per_point,
            notes=on_sheet.notes,
        )
        if here.kind == "trait":  # Its price follows from the sheet's.
            return replace(skill, points=on_sheet.points, trait_level=on_sheet.trait_level)
        return skill

    def _is_written(self, key: str) -> bool:
        return put_into(key) in self._written or hours_in(key) in self._written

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
        if subject.kind == "skill" and points != subject.points:
            return with_points(subject, points)
        return subject

    def _gone_from_sheet(self, here: GurpsSkill) -> GurpsSkill | None:
        """Only what was gained here stays, since the player has the rest of its points back."""
        key = here.key
        left = self._with_merged_amounts(here)
        if here.kind == "trait" and not left.trait_level:
            left = replace(left, points=ZERO)
        was_the_players = key not in self._keys_held or self._sides.own_before[put_into(key)] > 0
        drill = self._before.system_state.drill
        is_drilled = drill is not None and drill.skill == key
        is_in_training = self._lookup.training_in(self._before, key) is not None
        has_gains = any(_progress(left)) or left.relative != self._earlier.skills[key].relative
        if here.kind == "attribute":
            return left
        if not (has_gains or left.rights or is_in_training or is_drilled):
            if not self._is_empty_language(here):
                self._dropped.append(here.name)
            return None
        if was_the_players:
            self.conflicts.append(Conflict(here.name, GONE_BUT_KEPT))
        else:
            self._with_gains_kept.append(here.name)
        return left

    def _is_empty_language(self, subject: GurpsSkill) -> bool:
        """A sheet lists a language's speech and its writing together, even if one of them was never begun."""
        definition = subject.definition
        return definition is not None and definition.kind == "language" and not any(_progress(subject))


def _progress(subject: GurpsSkill) -> tuple[int, Decimal, Decimal]:
    """An attribute's points are only a record of what was paid here, which no sheet holds."""
    points = ZERO if subject.kind == "attribute" else subject.points
    return subject.trait_level, points, subject.study_hours


def _is_credit_from_a_skill(on_sheet: GurpsSkill) -> bool:
    """Any definition works that out afresh, so one that is not the sheet's needs no record of it."""
    definition = on_sheet.definition
    return definition is not None and definition.credit_moves and bool(definition.follows)


def _what_shows(subject: GurpsSkill) -> tuple[object, ...]:
    return *_progress(subject), subject.relative, subject.bonus, subject.talent
