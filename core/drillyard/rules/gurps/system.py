"""GURPS characters and skills, as the campaign sees them."""

from collections.abc import Iterator, Mapping
from typing import Any

from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.gurps import applying, definitions, levels, play, success
from drillyard.rules.gurps.study import record_schooling, self_schooling
from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Character, Definition, Level
from drillyard.rules.params import Given, Param
from drillyard.rules.rolls import DueRoll, Outcome
from drillyard.rules.system import System
from drillyard.rules.values import HIGHEST_LEVEL, LEVEL, YES_NO, Amount, Kind, OrNone, Whole
from drillyard.rules.wording import count, fold, number
from drillyard.rules.world import World

EIDETIC = Param("eidetic", Whole(0, 2), "Level of Eidetic Memory (GURPS).", "0")
MAGERY = Param("magery", Whole(0, HIGHEST_LEVEL), "Level of Magery (GURPS).", "0")

SKILL_LEVEL = Param("level", OrNone(LEVEL), "The level. Its points are worked out, at no charge.")
POINTS = Param("points", Amount(0, 10_000), "Character points in the skill (GURPS).")
STUDY_POINTS = Param("study_points", Amount(0, 1_000_000), "Study points not yet converted (gurps3).")
BLOCKED = Param("blocked", YES_NO, "Whether it can only be learned with a teacher (gurps3).")
STUDY_HOURS = Param("study_hours", Amount(0, 1_000_000), "Learning hours toward the next point (gurps4).")
BONUS = Param("bonus", LEVEL, "Added to the level, defaults included (GURPS).")
TALENT = Param("talent", Whole(0, HIGHEST_LEVEL), "Adds to the level, and speeds learning (gurps4).")


class Gurps(System):
    traits = (EIDETIC, MAGERY)

    def __init__(self) -> None:
        self.definition_keys = (
            definitions.ATTRIBUTE[self.name],
            definitions.DIFFICULTY,
            definitions.DEFAULTS,
            definitions.KIND,
            definitions.PHYSICAL,
        )

    def attribute_keys(self, world: World, character: Character) -> list[Param[Any]]:
        names = dict.fromkeys([*levels.ATTRIBUTES[self.name], *sorted(character.attributes)])
        return [Param(name, LEVEL, "An attribute.").at(levels.attribute(character, name)) for name in names]

    def catalogue(self) -> Mapping[str, Definition]:
        return definitions.catalogue(self.name)

    def define(self, world: World, name: str, given: Given) -> Definition:
        return definitions.read_definition(self.name, name, given)

    def cautions(self, world: World, definition: Definition) -> Iterator[str]:
        # Two skills may default to each other, so one of them has to name the other before it exists.
        for source in (default.source for default in definition.defaults):
            if source not in levels.ATTRIBUTES[self.name] and not self.definition(world, source):
                near = suggestion(source, (known.name for known in self.definitions(world)))
                yield f"{source} is not defined yet, so that default counts for nothing.{near}"

    def describe(self, definition: Definition) -> str:
        kind = "" if definition.kind == "skill" else f" {definition.kind}"
        defaults = definitions.show_defaults(definition).replace(",", ", ")
        return f"{definition.attribute}/{definition.difficulty}{kind}, default {defaults}"

    def level_kind(self, world: World) -> Kind[Any]:
        return LEVEL

    def level(self, learner: Learner) -> int | None:
        return levels.standing(learner).level

    def level_in_play(self, learner: Learner) -> int | None:
        return levels.level_in_play(learner)

    def next_level(self, learner: Learner) -> int | None:
        standing = levels.standing(learner)
        if standing.scale is None:
            raise Refusal(levels.why_no_next_level(learner))
        return standing.next_level

    def rank(self, world: World, level: Level) -> int:
        return int(level)

    def enter(self, learner: Learner, given: Given) -> None:
        added = given[STUDY_POINTS] - learner.skill.study_points if STUDY_POINTS in given else ZERO
        learner.change_skill(**given.values([STUDY_POINTS, STUDY_HOURS, BONUS, TALENT]))
        if not learner.skill.study_points:
            learner.change_skill(schooling=())
        elif added > 0:
            record_schooling(learner, self_schooling(learner.world, added))
        if SKILL_LEVEL in given:
            self._enter_level(learner, given[SKILL_LEVEL])
        if POINTS in given:
            self._enter_points(learner, given)
        if BLOCKED in given:
            if given[BLOCKED] and learner.skill.points:
                raise Refusal(f"{learner.student.name} knows {learner.skill.name}, so it cannot be blocked.")
            learner.change_skill(
                blocked=given[BLOCKED], rights=() if given[BLOCKED] else learner.skill.rights
            )

    def _enter_level(self, learner: Learner, level: int | None) -> None:
        learner.change_skill(points=ZERO, relative=None)
        standing = levels.standing(learner)
        if level is None or level == standing.default:
            return
        if standing.scale is None:
            raise Refusal(levels.why_no_next_level(learner))
        if standing.default is not None and level < standing.default:
            raise Refusal(
                f"{learner.student.name} has {learner.skill.name} at {standing.default} by default, "
                f"so it cannot be {level}."
            )
        if level > standing.scale.highest:
            raise Refusal(
                f"{learner.skill.name} cannot rise above {standing.scale.highest}, its limit. "
                "Raise what it is based on, or add a bonus=."
            )
        if level < standing.scale.first:
            learner.change_skill(relative=level - standing.scale.first)
        else:
            levels.set_points(learner, standing.scale.points_for(level))

    def _enter_points(self, learner: Learner, given: Given) -> None:
        points = given[POINTS]
        levels.set_points(learner, points)
        standing = levels.standing(learner)
        if standing.scale and 0 < points < standing.scale.least:
            least = count(standing.scale.least, "point")
            raise Refusal(f"{learner.skill.name} cannot be known with less than {least}.")
        outcome = f"With {count(points, 'point')}, {learner.skill.name} would be at {standing.level}"
        if standing.level is not None and standing.level > HIGHEST_LEVEL:
            raise Refusal(f"{outcome}; the limit is {HIGHEST_LEVEL}.")
        if given.get(SKILL_LEVEL) not in (None, standing.level):
            raise Refusal(f"{outcome}, not {given[SKILL_LEVEL]}. Give level= or points=, or add a bonus=.")

    def remarks(self, learner: Learner) -> Iterator[str]:
        skill, standing = learner.skill, levels.standing(learner)
        if skill.points:
            yield count(skill.points, "point")
        elif standing.level is not None:
            yield "default" if standing.level == standing.default else "no points yet"
        if learner.drill and learner.drill.skill == fold(skill.name):
            yield f"drilled, own level {standing.level}"
        if skill.blocked:
            yield "blocked"
        if skill.study_points:
            yield count(skill.study_points, "study point")
        if skill.study_hours:
            yield f"{number(skill.study_hours)} hours"
        if skill.rights and standing.next_level is not None:
            yield f"may buy {standing.next_level} for {number(standing.price)}"

    def throws_dice(self, roll: DueRoll) -> bool:
        return roll.score >= success.LOWEST_TARGET

    def judge(self, roll: DueRoll, total: int) -> Outcome:
        return success.outcome(roll.score, total)


class ThirdEdition(Gurps):
    name, title = "gurps3", "GURPS 3e"
    skill_keys = (SKILL_LEVEL, POINTS, STUDY_POINTS, BLOCKED, BONUS)
    play_rules = {**play.RULES, **applying.RULES}


class FourthEdition(Gurps):
    name, title = "gurps4", "GURPS 4e"
    skill_keys = (SKILL_LEVEL, POINTS, STUDY_HOURS, BONUS, TALENT)
    play_rules = play.RULES
