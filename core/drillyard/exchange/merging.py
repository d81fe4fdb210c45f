"""Bringing a sheet into the campaign, and keeping what its character has gained here since the last time."""

from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace

from drillyard.commands.characters import enrol
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import quote
from drillyard.exchange.fitting import Fitting
from drillyard.exchange.names import some_of
from drillyard.exchange.sheet import SYSTEM, Sheet
from drillyard.base.errors import Refusal
from drillyard.systems.gurps.levels import set_points
from drillyard.rules.model import Character, LastImport, SheetLine, Skill
from drillyard.systems.registry import SYSTEMS
from drillyard.base.value_types import HIGHEST_LEVEL
from drillyard.base.text import count, fold, number

T = TypeVar("T")


def import_sheet(draft: Draft, sheet: Sheet, source: str) -> None:
    known = _owner(draft, sheet.name)
    fitting = Fitting(draft.world, sheet, known.last_import if known else None)
    merge = Merge(draft, known or enrol(draft, sheet.name, SYSTEM), fitting)
    who = merge.here.id
    if known:
        draft.log("change", f"Updated from {source}: {merge.summary()}.", who)
    else:
        attributes = ", ".join(f"{name} {value}" for name, value in fitting.character.attributes.items())
        magery = f", magery {sheet.magery}" if sheet.magery else ""
        skills = count(len(fitting.rows), "skill")
        draft.log(
            "change", f"Joins the roster (GURPS 4e) from {source}: {attributes}{magery}; {skills}.", who
        )
    for skill, text in merge.conflicts:
        draft.log("change", f"Conflict: {text}", who, skill)
    if beyond := list(fitting.past_the_range()):
        draft.tell(f"{source}: levels stop at {HIGHEST_LEVEL}, so that stands for {some_of(beyond)}.")
    if numbered := [title for title, row in fitting.rows.items() if title != row.title]:
        draft.tell(f"{source} lists some skills twice, so there is also {some_of(numbered)}.")
    # So that others can learn his skills, from him or by themselves.
    _share_definitions(draft, who, fitting)


def _share_definitions(draft: Draft, who: str, fitting: Fitting) -> None:
    new, shadowed = [], {}
    for title, definition in fitting.listing.definitions.items():
        present = SYSTEMS[SYSTEM].definition(draft.world, title)
        if present is None:
            new.append(replace(definition, hidden_by=who))
        elif present.hidden_by not in ("", who) and replace(present, hidden_by="") != definition:
            shadowed[fold(title)] = definition
    draft.put_definitions(*new)
    if shadowed:
        draft.change_character(who, last_import=replace(fitting.record(), definitions=shadowed))


def _owner(draft: Draft, name: str) -> Character | None:
    """The character of that sheet, even if he has been renamed here."""
    imported = (c for c in draft.roster() if c.last_import and fold(c.last_import.name) == fold(name))
    owner = draft.look_up(name) or next(imported, None)
    if owner and owner.system != SYSTEM:
        raise Refusal(
            f"{owner.name} is already a {SYSTEMS[owner.system].title} character, and this sheet is of the "
            f"fourth edition. Rename him first: set {quote(owner.name)} name=…"
        )
    return owner


def _progress(points: Decimal, hours: Decimal) -> str:
    held = count(points, "point")
    return f"{held} and {number(hours)} hours" if hours else held


class Merge:
    """Each value goes to the side that has changed it since the last import."""

    def __init__(self, draft: Draft, here: Character, fitting: Fitting) -> None:
        self.draft, self.here = draft, here
        self.base = here.last_import or LastImport("")
        self.conflicts: list[tuple[str | None, str]] = []
        self.changes: dict[str, list[str]] = {
            "adds": [],
            "changes": [],
            "drops": [],
            "keeps the gains in": [],
        }
        record, skills = fitting.record(), dict(here.skills)
        attributes = here.attributes | {
            name: self._value(name, self.base.attributes.get(name), here.attributes.get(name, value), value)
            for name, value in record.attributes.items()
        }
        earlier_magery = self.base.magery if here.last_import else None
        magery = self._value("magery", earlier_magery, here.magery, record.magery)
        for key, skill in fitting.skills.items():
            skills[key] = self._skill(key, skill, record.skills[key])
        for key in sorted(self.base.skills.keys() & here.skills.keys() - fitting.skills.keys()):
            if self._may_drop(key):
                del skills[key]
        for key in here.skills:
            if skills.get(key) != here.skills[key]:
                draft.let_roll_stand(here.id, key)
        draft.put_character(
            replace(here, attributes=attributes, magery=magery, skills=skills, last_import=record)
        )

    def summary(self) -> str:
        parts = [f"{verb} {some_of(names)}" for verb, names in self.changes.items() if names]
        parts += [count(len(self.conflicts), "conflict")] if self.conflicts else []
        return "; ".join(parts) or "nothing has changed"

    def _value(self, name: str, base: T | None, here: T, sheet: T, skill: str | None = None) -> T:
        if sheet in (base, here):
            return here
        if base is not None and here != base:
            self.conflicts.append(
                (skill, f"{name} was {base}, and is {here} here but {sheet} on the sheet, which stands.")
            )
        elif not skill:
            self.changes["changes"].append(f"{name} to {sheet}")
        return sheet

    def _skill(self, key: str, sheet: Skill, line: SheetLine) -> Skill:
        here, earlier = self.here.skills.get(key), self.base.skills.get(key)
        if here is None:
            self.changes["adds"].append(sheet.name)
            return sheet
        base = earlier or SheetLine()
        points, hours = self._points_and_hours(base, here, sheet)
        redefined = earlier and not here.definition  # The GM's `define` stays.
        learner = self.draft.learner(self.here, key)
        learner.change_skill(
            name=sheet.name,
            study_hours=hours,
            relative=sheet.relative if here.relative == base.relative else here.relative,
            bonus=self._value("its bonus", earlier and base.bonus, here.bonus, sheet.bonus, sheet.name),
            talent=self._value("its talent", earlier and base.talent, here.talent, sheet.talent, sheet.name),
            definition=None if redefined else sheet.definition,
            credit=sheet.credit,
            hours_per_point=sheet.hours_per_point,
        )
        if points != here.points:
            set_points(learner, points)
        if replace(line, row="") != replace(base, row=""):
            self.changes["changes"].append(sheet.name)
        if (points, hours) > (sheet.points, sheet.study_hours) or (
            here.relative != base.relative and not points
        ):
            self.changes["keeps the gains in"].append(sheet.name)
        return learner.skill

    def _points_and_hours(self, base: SheetLine, here: Skill, sheet: Skill) -> tuple[Decimal, Decimal]:
        was, ours, theirs = ((each.points, each.study_hours) for each in (base, here, sheet))
        if was in (ours, theirs):
            return ours if theirs == was else theirs
        # Nothing tells whether the player has already copied the gain, so the two are never added up.
        points = max(here.points, sheet.points)
        if base.points in (here.points, sheet.points):
            points = here.points + sheet.points - base.points
        hours = max(ours, theirs)[1]
        if base.study_hours in (here.study_hours, sheet.study_hours):
            hours = here.study_hours + sheet.study_hours - base.study_hours
        both = here.points + sheet.points - base.points
        name, skill = quote(self.here.name), quote(sheet.name)
        advice = (
            f" If the gains are separate: skill {name} {skill} points={number(both)}" if both > points else ""
        )
        self.conflicts.append(
            (
                sheet.name,
                f"it had {_progress(*was)}, and has {_progress(*ours)} here and {_progress(*theirs)} on the "
                f"sheet. It now has {_progress(points, hours)}.{advice}",
            )
        )
        return points, hours

    def _may_drop(self, key: str) -> bool:
        here, base, drill = self.here.skills[key], self.base.skills[key], self.here.drill
        gained = (here.points, here.study_hours, here.relative) != (
            base.points,
            base.study_hours,
            base.relative,
        )
        if gained or here.rights or self.draft.training_in(self.here, key) or (drill and drill.skill == key):
            text = "it is gone from the sheet, but stays for the work done here. forget takes it off."
            self.conflicts.append((here.name, text))
            return False
        self.changes["drops"].append(here.name)
        return True
