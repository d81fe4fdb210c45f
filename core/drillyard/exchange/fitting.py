"""Turning a sheet into a character whose levels are the recorded ones, and rise as they would there."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from drillyard.exchange.sheet import SYSTEM, Listing, Row, Sheet, bounded
from drillyard.systems.gurps import levels
from drillyard.systems.gurps.costs import cost_table, first_level
from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Character, Default, Definition, LastImport, SheetLine, Skill
from drillyard.systems.registry import SYSTEMS
from drillyard.base.text import fold
from drillyard.rules.world import World


def titled(rows: list[Row], earlier: Mapping[str, SheetLine]) -> dict[str, Row]:
    """Rows of one name get a number, and keep it from one import to the next while they keep their ids."""
    known = {line.row: key for key, line in earlier.items() if line.row}
    plain_keys, counts = {fold(row.title) for row in rows}, dict[str, int]()
    found: dict[str, tuple[str, Row]] = {}
    for row in sorted(rows, key=lambda row: (row.id not in known, -row.points)):
        title, key = row.title, fold(row.title)
        stem, _, number = known.get(row.id, "").rpartition(" #")
        if stem == key and number.isdecimal():
            title = f"{row.title} #{number}"
        while fold(title) in found or (title != row.title and fold(title) in plain_keys):
            counts[key] = counts.get(key, 1) + 1
            title = f"{row.title} #{counts[key]}"
        found[fold(title)] = title, row
    return dict(found.values())


class Fitting:
    """The sheet by itself, as if nothing had happened in the campaign."""

    def __init__(self, world: World, sheet: Sheet, earlier: LastImport | None) -> None:
        self.world, self.sheet = world, sheet
        self.listing = Listing(titled(sheet.rows, earlier.skills if earlier else {}))
        self.rows = self.listing.rows
        self.skills: dict[str, Skill] = {}
        self._has_levels = any(row.level for row in sheet.rows)
        attributes = {name: bounded(sheet.attributes.get(name, 10)) for name in self._attributes_used()}
        self.character = Character("", "", SYSTEM, 0, dict(attributes), self.skills, magery=sheet.magery)
        for title, row in self.rows.items():
            self.skills[fold(title)] = self._entered(title, row)
        for title in sorted(self.rows, key=self._depth):
            row = self.rows[title]
            (self._fit_maneuver if row.kind == "maneuver" else self._fit_skill)(title, row)
        for title, row in self.rows.items():  # Fitting a technique can move a skill that defaults to it.
            self._close_gap(title, row)

    def record(self) -> LastImport:
        lines = {}
        for title, row in self.rows.items():
            skill, level = self.skills[fold(title)], levels.standing(self._learner(title)).level
            lines[fold(title)] = SheetLine(
                row.id, level, skill.points, skill.study_hours, skill.relative, skill.bonus, skill.talent
            )
        return LastImport(self.sheet.name, self.character.attributes, self.sheet.magery, lines)

    def past_the_range(self) -> Iterator[str]:
        values = {name: self.sheet.attributes.get(name, 0) for name in self.character.attributes}
        values |= {title: row.level or 0 for title, row in self.rows.items()}
        return (f"{name} {value}" for name, value in values.items() if bounded(value) != value)

    def _attributes_used(self) -> Iterator[str]:
        yield from (name for name in levels.ATTRIBUTES[SYSTEM] if name in self.sheet.attributes)
        for row in self.rows.values():
            for name in (row.attribute, *(basis.name for basis in row.bases if not basis.is_skill)):
                if name in self.sheet.attributes or name == "Base_10":
                    yield name

    def _learner(self, title: str) -> Learner:
        return Learner(self.world, SYSTEMS[SYSTEM], self.character, self.skills[fold(title)])

    def _change(self, title: str, **changes: object) -> None:
        self.skills[fold(title)] = replace(self.skills[fold(title)], **changes)

    def _entered(self, title: str, row: Row) -> Skill:
        definition, credit = self.listing.definitions[title], ZERO
        if row.kind == "maneuver":
            definition = self._on_best_base(definition, row)
        elif definition.defaults or row.chosen:
            definition = replace(definition, follows=self._followed(title, row))
            first = first_level(definition, levels.controlling_attribute(self.character, definition))
            if row.default_level is not None and row.default_level >= first and not row.wildcard:
                credit = cost_table(definition).cost(bounded(row.default_level) - first)
        return Skill(
            title,
            points=row.points,
            talent=row.talent,
            study_hours=row.study_hours,
            definition=definition,
            credit=max(ZERO, credit) + row.granted,
            hours_per_point=row.hours_per_point,
        )

    def _level_of_source(self, source: str) -> int | None:
        if source in self.character.attributes:
            return levels.attribute(self.character, source)
        row = self.rows.get(source)
        return row.level if row and row.points else None

    def _followed(self, title: str, row: Row) -> str:
        sources = self.listing.sources(row.chosen, title) if row.chosen and row.chosen.is_skill else []
        known = [source for source in sources if source in self.rows and self._level_of_source(source)]
        return max(known, key=lambda source: self._level_of_source(source) or 0, default="")

    def _on_best_base(self, definition: Definition, row: Row) -> Definition:
        usable = [each for each in definition.defaults if self._level_of_source(each.source) is not None]
        if not usable:
            return definition
        best = max(usable, key=lambda each: (self._level_of_source(each.source) or 0) + each.penalty)
        base = self.rows.get(best.source)
        return replace(
            definition,
            attribute=base.attribute if base else best.source,
            physical=(base.attribute if base else best.source) in ("ST", "DX", "HT"),
            defaults=(best,),
            follows=best.source if base else "",
            limit=None if row.limit is None else bounded(max(0, row.limit - best.penalty)),
        )

    def _depth(self, title: str) -> int:
        """How many skills must be fitted before this one."""
        depth = 0
        while (
            depth <= levels.LONGEST_CHAIN and (title := self._learner(title).definition.follows) in self.rows
        ):
            depth += 1
        return depth

    def _fit_skill(self, title: str, row: Row) -> None:
        learner = self._learner(title)
        definition, recorded, defaults = learner.definition, row.default_level, []
        if definition.follows and recorded is not None:
            source = levels.default_from_skill(learner, definition, Default(definition.follows, 0))
            defaults += [] if source is None else [Default(definition.follows, bounded(recorded - source))]
        first = first_level(definition, levels.controlling_attribute(self.character, definition))
        for default in definition.defaults:
            level = levels.default_from_skill(learner, definition, default)
            # The program passed over a better default, so it leads back to this skill or is of another age.
            passed_over = level is not None and level > (first - 1 if recorded is None else recorded)
            if default.source != definition.follows and not passed_over and not self._follows(default, title):
                defaults.append(default)
        self._change(title, definition=replace(definition, defaults=tuple(defaults)))
        self._close_gap(title, row)

    def _follows(self, default: Default, title: str) -> bool:
        return default.source in self.rows and self._learner(default.source).definition.follows == title

    def _fit_maneuver(self, title: str, row: Row) -> None:
        learner = self._learner(title)
        definition, based = learner.definition, levels.standing(learner).scale is not None
        if row.level is not None and not based:
            # Its base is nothing that the sheet lists, such as Dodge, so only its own points can raise it.
            base = min(levels.attribute(self.character, row.attribute), levels.HIGHEST_DEFAULTING_ATTRIBUTE)
            steps = cost_table(definition).step(row.points + row.granted) + 1
            bought = steps if definition.limit is None else min(steps, definition.limit)
            default = Default(row.attribute, bounded(row.level - bought - row.talent - base))
            self._change(
                title, definition=replace(definition, defaults=(default,), follows="", defence=False)
            )
        self._close_gap(title, row)
        now = levels.standing(learner := self._learner(title))
        if based and definition.limit is not None and not row.ritual and definition.follows:
            # A technique's bonus uses up its limit.
            bought = (now.level or 0) - (now.default or 0)
            limit = max(bought, definition.limit - learner.skill.bonus - learner.skill.talent)
            if bought < definition.limit or limit == bought:
                self._change(title, definition=replace(definition, limit=bounded(limit)))

    def _close_gap(self, title: str, row: Row) -> None:
        now = levels.standing(learner := self._learner(title))
        if row.level is None:
            if not row.points and row.kind == "skill" and (now.level or 0) > 0 and self._has_levels:
                self._change(title, definition=replace(learner.definition, defaults=(), follows=""))
        elif now.scale and (now.level is None or (row.granted and not row.points and row.level >= now.level)):
            self._change(title, relative=bounded(row.level) - now.scale.first)
        elif now.level is not None:
            self._change(title, bonus=bounded(learner.skill.bonus + bounded(row.level) - now.level))
