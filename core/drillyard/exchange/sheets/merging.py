"""Merging a sheet with its character, so that what was gained here since the last import is kept."""

from decimal import Decimal
from typing import NamedTuple, TypeVar

from drillyard.base.frozen import replace
from drillyard.base.text import count, number
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.declaration import quote
from drillyard.exchange.names import some_of
from drillyard.exchange.sheets.fitting import FittedSheet
from drillyard.rules.characters import Level
from drillyard.systems.gurps.levels import with_points
from drillyard.systems.gurps.state import GurpsCharacter, GurpsSkill, LastImport, SheetLine

T = TypeVar("T")

GONE_BUT_KEPT = "it is gone from the sheet, but stays for the work done here. forget takes it off."


class Conflict(NamedTuple):
    """A value that both sides have changed, and what became of it."""

    skill: str | None  # None for an attribute.
    text: str


class Investment(NamedTuple):
    """What has gone into a skill. More points count for more than any hours."""

    points: Decimal
    hours: Decimal

    @classmethod
    def of(cls, skill: GurpsSkill | SheetLine) -> "Investment":
        return cls(skill.points, skill.study_hours)

    def __str__(self) -> str:
        points = count(self.points, "point")
        return f"{points} and {number(self.hours)} hours" if self.hours else points


class Merge:
    """Each value goes to the side that has changed it since the last import."""

    def __init__(self, lookup: CampaignLookup, character: GurpsCharacter, fitted: FittedSheet) -> None:
        self.conflicts: list[Conflict] = []
        self._lookup = lookup
        self._character = character
        self._fitted = fitted
        self._earlier = character.system_state.last_import or LastImport("")
        self._added: list[str] = []
        self._changed: list[str] = []
        self._dropped: list[str] = []
        self._with_gains_kept: list[str] = []

    def merged(self, this_import: LastImport) -> GurpsCharacter:
        """The character after this import. What it changes is noted for `summary` and `conflicts`."""
        state = self._character.system_state
        attributes = self._attributes()
        earlier_magery = state.last_import.magery if state.last_import else None
        magery = self._value("magery", earlier_magery, state.magery, this_import.magery)
        return replace(
            self._character,
            attributes=attributes,
            subjects=self._skills(this_import),
            system_state=replace(state, magery=magery, last_import=this_import),
        )

    def summary(self) -> str:
        names_by_verb = {
            "adds": self._added,
            "changes": self._changed,
            "drops": self._dropped,
            "keeps the gains in": self._with_gains_kept,
        }
        parts = [f"{verb} {some_of(names)}" for verb, names in names_by_verb.items() if names]
        if self.conflicts:
            parts.append(count(len(self.conflicts), "conflict"))
        return "; ".join(parts) or "nothing has changed"

    def _value(self, name: str, earlier: T | None, here: T, on_sheet: T, skill: str | None = None) -> T:
        """Where both sides have changed it, the sheet's stands."""
        if on_sheet in (earlier, here):
            return here
        if earlier is not None and here != earlier:
            text = f"{name} was {earlier}, and is {here} here but {on_sheet} on the sheet, which stands."
            self.conflicts.append(Conflict(skill, text))
        elif not skill:
            self._changed.append(f"{name} to {on_sheet}")
        return on_sheet

    def _attributes(self) -> dict[str, Level]:
        attributes = dict(self._character.attributes)
        for name, on_sheet in self._fitted.attributes.items():
            here = attributes.get(name, on_sheet)
            attributes[name] = self._value(name, self._earlier.attributes.get(name), here, on_sheet)
        return attributes

    def _skills(self, this_import: LastImport) -> dict[str, GurpsSkill]:
        skills = dict(self._character.subjects)
        for key, on_sheet in self._fitted.skills.items():
            if key in skills:
                skills[key] = self._skill(skills[key], on_sheet, this_import.skills[key])
            else:
                skills[key] = on_sheet
                self._added.append(on_sheet.name)
        gone_from_sheet = self._earlier.skills.keys() - self._fitted.skills.keys()
        for key in sorted(gone_from_sheet & skills.keys()):
            if self._has_been_worked_on(skills[key]):
                self.conflicts.append(Conflict(skills[key].name, GONE_BUT_KEPT))
            else:
                self._dropped.append(skills.pop(key).name)
        return skills

    def _skill(self, here: GurpsSkill, on_sheet: GurpsSkill, line: SheetLine) -> GurpsSkill:
        name = on_sheet.name
        last_line = self._earlier.skills.get(here.key)
        earlier = last_line or SheetLine()
        investment = self._investment(
            name, Investment.of(earlier), Investment.of(here), Investment.of(on_sheet)
        )
        earlier_bonus = last_line.bonus if last_line else None
        earlier_talent = last_line.talent if last_line else None
        moved_without_points = here.relative != earlier.relative
        was_redefined = last_line is not None and here.definition is None  # The GM's `define` stays.
        skill = replace(
            here,
            name=name,
            study_hours=investment.hours,
            relative=here.relative if moved_without_points else on_sheet.relative,
            bonus=self._value("its bonus", earlier_bonus, here.bonus, on_sheet.bonus, name),
            talent=self._value("its talent", earlier_talent, here.talent, on_sheet.talent, name),
            definition=None if was_redefined else on_sheet.definition,
            credit=on_sheet.credit,
            hours_per_point=on_sheet.hours_per_point,
        )
        if investment.points != here.points:
            skill = with_points(skill, investment.points)
        if replace(line, row="") != replace(earlier, row=""):
            self._changed.append(name)
        if investment > Investment.of(on_sheet) or (moved_without_points and not investment.points):
            self._with_gains_kept.append(name)
        return skill

    def _investment(
        self, skill: str, earlier: Investment, here: Investment, on_sheet: Investment
    ) -> Investment:
        if on_sheet == earlier:
            return here
        if here == earlier:
            return on_sheet
        # Nothing tells whether the player has already copied the gain, so the two are never added up.
        larger = max(here, on_sheet)
        points = _changed_on_one_side(earlier.points, here.points, on_sheet.points, otherwise=larger.points)
        hours = _changed_on_one_side(earlier.hours, here.hours, on_sheet.hours, otherwise=larger.hours)
        merged = Investment(points, hours)
        text = f"it had {earlier}, and has {here} here and {on_sheet} on the sheet. It now has {merged}."
        added_up = here.points + on_sheet.points - earlier.points
        if added_up > points:
            command = f"skill {quote(self._character.name)} {quote(skill)} points={number(added_up)}"
            text += f" If the gains are separate: {command}"
        self.conflicts.append(Conflict(skill, text))
        return merged

    def _has_been_worked_on(self, skill: GurpsSkill) -> bool:
        earlier = self._earlier.skills[skill.key]
        drill = self._character.system_state.drill
        has_gains = Investment.of(skill) != Investment.of(earlier) or skill.relative != earlier.relative
        is_drilled = drill is not None and drill.skill == skill.key
        is_in_training = self._lookup.training_in(self._character, skill.key) is not None
        return has_gains or bool(skill.rights) or is_in_training or is_drilled


def _changed_on_one_side(
    earlier: Decimal, here: Decimal, on_sheet: Decimal, *, otherwise: Decimal
) -> Decimal:
    if here == earlier:
        return on_sheet
    return here if on_sheet == earlier else otherwise
