"""Fitting a sheet to the rules: each skill gets its recorded level, and rises as it would on the sheet."""

from collections.abc import Iterator
from decimal import Decimal

from drillyard.base.frozen import replace
from drillyard.base.stopping import stop_if_asked
from drillyard.base.text import fold
from drillyard.exchange.sheets.sheet import PHYSICAL_ATTRIBUTES, Sheet, SkillRow, within_range
from drillyard.exchange.sheets.skill_list import SkillList, with_distinct_titles
from drillyard.rules.characters import ZERO, Character, Level
from drillyard.rules.lessons import Learner
from drillyard.rules.settings import Settings
from drillyard.systems.gurps import levels
from drillyard.systems.gurps.attributes import USUAL_ATTRIBUTE, attribute
from drillyard.systems.gurps.catalogue import definition_of
from drillyard.systems.gurps.costs import cost_table, first_level
from drillyard.systems.gurps.state import (
    ATTRIBUTES,
    FOURTH,
    Default,
    GurpsCharacter,
    GurpsDefinition,
    GurpsLearner,
    GurpsSkill,
    GurpsState,
    LastImport,
    SheetLine,
)

FLAT_TEN = "Base_10"  # GCS lets a skill rest on the number 10, as if that were an attribute.


class FittedSheet:
    """The sheet by itself, as if nothing had happened in the campaign."""

    def __init__(self, settings: Settings, sheet: Sheet, earlier: LastImport | None) -> None:
        self.sheet = sheet
        self.rows = with_distinct_titles(sheet.rows, earlier.skills if earlier else {})
        self.skill_list = SkillList(self.rows)
        self.attributes: dict[str, Level] = {
            name: within_range(sheet.attributes.get(name, USUAL_ATTRIBUTE))
            for name in self._attributes_used()
        }
        self.skills: dict[str, GurpsSkill] = {}  # By key. The character sees each change to it.
        self._character: GurpsCharacter = Character(
            "", "", FOURTH, GurpsState(magery=sheet.magery), attributes=self.attributes, subjects=self.skills
        )
        self._settings = settings
        self._records_levels = any(row.level for row in sheet.rows)
        self._fit_all()

    def as_last_import(self) -> LastImport:
        lines = {fold(title): self._line(title) for title in self.rows}
        return LastImport(self.sheet.name, self.attributes, self.sheet.magery, lines)

    def values_out_of_range(self) -> list[str]:
        """The attributes and levels that were cut to what a campaign can hold, as the sheet has them."""
        values = {name: self.sheet.attributes.get(name, 0) for name in self.attributes}
        values |= {title: row.level or 0 for title, row in self.rows.items()}
        return [f"{name} {value}" for name, value in values.items() if within_range(value) != value]

    def _line(self, title: str) -> SheetLine:
        learner = self._learner(title)
        skill = learner.subject
        return SheetLine(
            row=self.rows[title].id,
            level=levels.standing(learner).level,
            points=skill.points,
            study_hours=skill.study_hours,
            relative=skill.relative,
            bonus=skill.bonus,
            talent=skill.talent,
        )

    def _attributes_used(self) -> Iterator[str]:
        yield from (name for name in ATTRIBUTES[FOURTH] if name in self.sheet.attributes)
        for row in self.rows.values():
            of_defaults = [basis.name for basis in row.bases if not basis.is_skill]
            for name in (row.attribute, *of_defaults):
                if name in self.sheet.attributes or name == FLAT_TEN:
                    yield name

    def _learner(self, title: str) -> GurpsLearner:
        return Learner(self._settings, self._character, self.skills[fold(title)])

    def _definition(self, title: str) -> GurpsDefinition:
        return definition_of(self._learner(title))

    def _put(self, skill: GurpsSkill) -> None:
        self.skills[skill.key] = skill

    def _redefine(self, definition: GurpsDefinition) -> None:
        self._put(replace(self.skills[fold(definition.name)], definition=definition))

    def _first_level(self, definition: GurpsDefinition) -> int:
        return first_level(definition, levels.controlling_attribute(self._character, definition))

    def _fit_all(self) -> None:
        for title, row in self.rows.items():
            self._put(self._as_entered(title, row))
        for title in sorted(self.rows, key=self._skills_followed):
            stop_if_asked()
            row = self.rows[title]
            if row.kind == "maneuver":
                self._fit_technique(title, row)
            else:
                self._fit_skill(title, row)
        for title, row in self.rows.items():  # Fitting a technique can move a skill that defaults to it.
            self._reach_recorded_level(title, row)

    # First, each row by itself.

    def _as_entered(self, title: str, row: SkillRow) -> GurpsSkill:
        definition = self.skill_list.definitions[title]
        credit = ZERO
        if row.kind == "maneuver":
            definition = self._on_best_default(definition, row)
        elif definition.defaults or row.chosen_basis:
            definition = replace(definition, follows=self._skill_to_follow(title, row))
            credit = self._worth_of_default(definition, row)
        return GurpsSkill(
            title,
            points=row.points,
            talent=row.talent,
            study_hours=row.study_hours,
            definition=definition,
            credit=credit + row.granted_points,
            hours_per_point=row.hours_per_point,
        )

    def _worth_of_default(self, definition: GurpsDefinition, row: SkillRow) -> Decimal:
        """The points that the recorded default level would have cost."""
        first = self._first_level(definition)
        if row.default_level is None or row.default_level < first or row.wildcard:
            return ZERO
        return max(ZERO, cost_table(definition).cost(within_range(row.default_level) - first))

    def _recorded_level(self, source: str) -> int | None:
        """That of an attribute, or of a skill that has points."""
        if source in self.attributes:
            return attribute(self._character, source)
        row = self.rows.get(source)
        return row.level if row and row.points else None

    def _skill_to_follow(self, title: str, row: SkillRow) -> str:
        """The best of the skills that the program's chosen default can mean."""
        if not row.chosen_basis or not row.chosen_basis.is_skill:
            return ""
        sources = self.skill_list.sources(row.chosen_basis, title)
        known = [source for source in sources if source in self.rows and self._recorded_level(source)]
        return max(known, key=lambda source: self._recorded_level(source) or 0, default="")

    def _on_best_default(self, definition: GurpsDefinition, row: SkillRow) -> GurpsDefinition:
        """A technique keeps only the default that gives it the highest level."""
        usable = [each for each in definition.defaults if self._recorded_level(each.source) is not None]
        if not usable:
            return definition
        best = max(usable, key=lambda each: (self._recorded_level(each.source) or 0) + each.penalty)
        base_skill = self.rows.get(best.source)
        attribute = base_skill.attribute if base_skill else best.source
        return replace(
            definition,
            attribute=attribute,
            physical=attribute in PHYSICAL_ATTRIBUTES,
            defaults=(best,),
            follows=best.source if base_skill else "",
            limit=row.levels_above(best.penalty),
        )

    # Then each against the others, starting with those that follow none.

    def _skills_followed(self, title: str) -> int:
        """How many skills must be fitted before this one."""
        chain = 0
        followed = self._definition(title).follows
        while followed in self.rows and chain <= levels.LONGEST_CHAIN:
            chain += 1
            followed = self._definition(followed).follows
        return chain

    def _fit_skill(self, title: str, row: SkillRow) -> None:
        defaults = (*self._followed_default(title, row), *self._other_defaults(title, row))
        self._redefine(replace(self._definition(title), defaults=defaults))
        self._reach_recorded_level(title, row)

    def _followed_default(self, title: str, row: SkillRow) -> Iterator[Default]:
        """With whatever penalty gives the recorded default level."""
        definition = self._definition(title)
        if not definition.follows or row.default_level is None:
            return
        unpenalised = Default(definition.follows, 0)
        level = levels.default_from_skill(self._learner(title), definition, unpenalised)
        if level is not None:
            yield Default(definition.follows, within_range(row.default_level - level))

    def _other_defaults(self, title: str, row: SkillRow) -> Iterator[Default]:
        learner = self._learner(title)
        definition = self._definition(title)
        highest = self._first_level(definition) - 1 if row.default_level is None else row.default_level
        for default in definition.defaults:
            level = levels.default_from_skill(learner, definition, default)
            # The program passed over a better default, so it leads back to this skill or is of another age.
            was_passed_over = level is not None and level > highest
            leads_back = default.source in self.rows and self._definition(default.source).follows == title
            if default.source != definition.follows and not was_passed_over and not leads_back:
                yield default

    def _fit_technique(self, title: str, row: SkillRow) -> None:
        has_base = levels.standing(self._learner(title)).scale is not None
        if not has_base and row.level is not None:
            self._base_on_attribute(title, row, row.level)
        self._reach_recorded_level(title, row)
        if has_base and not row.ritual:
            self._count_bonus_against_limit(title)

    def _base_on_attribute(self, title: str, row: SkillRow, level: int) -> None:
        """Its base is nothing that the sheet lists, such as Dodge, so only its own points can raise it."""
        definition = self._definition(title)
        base = min(attribute(self._character, row.attribute), levels.HIGHEST_DEFAULTING_ATTRIBUTE)
        bought = cost_table(definition).step(row.points + row.granted_points) + 1
        if definition.limit is not None:
            bought = min(bought, definition.limit)
        default = Default(row.attribute, within_range(level - bought - row.talent - base))
        self._redefine(replace(definition, defaults=(default,), follows="", defence=False))

    def _count_bonus_against_limit(self, title: str) -> None:
        learner = self._learner(title)
        definition = self._definition(title)
        if definition.limit is None or not definition.follows:
            return
        now = levels.standing(learner)
        bought = (now.level or 0) - (now.default or 0)
        limit = max(bought, definition.limit - learner.subject.bonus - learner.subject.talent)
        if bought < definition.limit or limit == bought:
            self._redefine(replace(definition, limit=within_range(limit)))

    def _reach_recorded_level(self, title: str, row: SkillRow) -> None:
        """Whatever the rules do not explain becomes a bonus, or a level without points."""
        learner = self._learner(title)
        skill = learner.subject
        now = levels.standing(learner)
        if row.level is None:
            has_only_a_default = not row.points and row.kind == "skill" and (now.level or 0) > 0
            if has_only_a_default and self._records_levels:
                self._redefine(replace(self._definition(title), defaults=(), follows=""))
            return
        recorded = within_range(row.level)
        has_only_granted_points = bool(row.granted_points) and not row.points
        if now.scale and (now.level is None or (has_only_granted_points and row.level >= now.level)):
            self._put(replace(skill, relative=recorded - now.scale.first))
        elif now.level is not None:
            self._put(replace(skill, bonus=within_range(skill.bonus + recorded - now.level)))
