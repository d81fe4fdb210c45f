"""GURPS characters and skills, as the campaign sees them."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from drillyard.base.errors import suggestion
from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments, Parameter
from drillyard.base.text import count, fold, number
from drillyard.base.value_types import HIGHEST_LEVEL, HOURS, LEVEL, ValueType, Whole
from drillyard.rules.characters import Level
from drillyard.rules.effects import Effects, Roll
from drillyard.rules.rolls import DueRoll, Modifier, Result
from drillyard.rules.settings import Settings, house_rule
from drillyard.rules.system import Break, HiredTeacher, System, Use
from drillyard.systems.gurps import (
    applying,
    definitions,
    in_play,
    intensive,
    levels,
    obstacles,
    rights,
    skill_entry,
    teachers,
)
from drillyard.systems.gurps.hourly import Bootcamp, HourlyStudy, OnTheJob
from drillyard.systems.gurps.intensive import IntensiveTraining
from drillyard.systems.gurps.quick_learning import QuickLearning
from drillyard.systems.gurps.skill_entry import (
    BLOCKED,
    BONUS,
    POINTS,
    SKILL_LEVEL,
    STUDY_HOURS,
    STUDY_POINTS,
    TALENT,
)
from drillyard.systems.gurps.state import (
    ATTRIBUTES,
    FOURTH,
    THIRD,
    GurpsCharacter,
    GurpsDefinition,
    GurpsLearner,
    GurpsSkill,
    GurpsState,
    SheetLine,
)
from drillyard.systems.gurps.study import Study
from drillyard.systems.gurps.success_rolls import DICE, LOWEST_TARGET, result_of

EIDETIC = Parameter("eidetic", Whole(0, 2), "Level of Eidetic Memory (GURPS).", "0")
MAGERY = Parameter("magery", Whole(0, HIGHEST_LEVEL), "Level of Magery (GURPS).", "0")
FOURTH_EDITION_FREE_HOURS = house_rule(
    "hours.free.gurps4", HOURS, 12, "Free hours a day for a free gurps4 character."
)
SHARED_HOUSE_RULES: tuple[Parameter[Any], ...] = (*teachers.HOUSE_RULES, obstacles.WOUNDS_STALL)
SHARED_METHODS = (QuickLearning(), IntensiveTraining())


def teaches(use: Use) -> bool:
    """Only a stressful roll teaches, and none does while Quick Learning of the skill is under way."""
    return use.is_stressful and use.method != QuickLearning.name


class Gurps(System[GurpsState, GurpsSkill, GurpsDefinition]):
    """What the two editions have in common."""

    state_type = GurpsState
    subject_type = GurpsSkill
    definition_type = GurpsDefinition
    character_keys = (EIDETIC, MAGERY)
    has_check = True
    breaks = ("session", "adventure")

    def attribute_keys(self, settings: Settings, character: GurpsCharacter) -> list[Parameter[Any]]:
        names = dict.fromkeys([*ATTRIBUTES[self.name], *sorted(character.attributes)])
        return [
            Parameter(name, LEVEL, "An attribute.", str(levels.attribute(character, name))) for name in names
        ]

    def character_values(self, state: GurpsState) -> dict[str, Any]:
        return {EIDETIC.name: state.eidetic, MAGERY.name: state.magery}

    def with_character_values(self, state: GurpsState, arguments: Arguments) -> GurpsState:
        eidetic = arguments.get_or(EIDETIC, state.eidetic)
        magery = arguments.get_or(MAGERY, state.magery)
        return replace(state, eidetic=eidetic, magery=magery)

    def catalogue(self) -> Mapping[str, GurpsDefinition]:
        return definitions.catalogue(self.name)

    def define(self, name: str, arguments: Arguments) -> GurpsDefinition:
        return definitions.read_definition(self.name, name, arguments)

    def cautions(self, settings: Settings, definition: GurpsDefinition) -> Iterator[str]:
        # Two skills may default to each other, so one of them has to name the other before it exists.
        for source in (default.source for default in definition.defaults):
            if source not in ATTRIBUTES[self.name] and not self.definition(settings, source):
                near = suggestion(source, (known.name for known in self.definitions(settings)))
                yield f"{source} is not defined yet, so that default counts for nothing.{near}"

    def describe(self, definition: GurpsDefinition) -> str:
        kind = "" if definition.kind == "skill" else f" {definition.kind}"
        defaults = definitions.show_defaults(definition).replace(",", ", ")
        return f"{definition.attribute}/{definition.difficulty}{kind}, default {defaults}"

    def definition_of(self, learner: GurpsLearner) -> GurpsDefinition:
        return definitions.definition_of(learner)

    def with_definition(self, subject: GurpsSkill, definition: GurpsDefinition | None) -> GurpsSkill:
        if definition and subject.definition:
            return subject  # The sheet has its own already.
        return replace(subject, definition=definition)

    def definition_on_sheet(self, state: GurpsState, key: str) -> GurpsDefinition | None:
        return state.last_import.definitions.get(key) if state.last_import else None

    def state_without(self, state: GurpsState, key: str) -> GurpsState:
        return replace(state, drill=None) if state.drill and state.drill.skill == key else state

    def level_type(self, settings: Settings) -> ValueType[Any]:
        return LEVEL

    def level(self, learner: GurpsLearner) -> int | None:
        return levels.standing(learner).level

    def level_in_play(self, learner: GurpsLearner) -> int | None:
        return levels.level_in_play(learner)

    def next_level(self, learner: GurpsLearner) -> int | None:
        now = levels.standing(learner)
        if now.scale is None:
            raise obstacles.no_next_level(learner).as_refusal()
        return now.next_level

    def rank(self, settings: Settings, level: Level) -> int:
        return int(level)

    def rests_on(self, learner: GurpsLearner) -> list[str]:
        return [fold(default.source) for default in definitions.definition_of(learner).defaults]

    def enter(self, learner: GurpsLearner, arguments: Arguments) -> GurpsSkill:
        return skill_entry.entered(learner, arguments)

    def skill_values(self, learner: GurpsLearner) -> dict[str, Any]:
        subject = learner.subject
        return {
            POINTS.name: subject.points,
            STUDY_POINTS.name: subject.study_points,
            BLOCKED.name: subject.blocked,
            "rights": sum(right.times for right in subject.rights),
            BONUS.name: subject.bonus,
        }

    def remarks(self, learner: GurpsLearner) -> Iterator[str]:
        skill = learner.subject
        now = levels.standing(learner)
        drill = learner.student.system_state.drill
        if skill.points:
            yield count(skill.points, "point")
        elif now.level is not None:
            yield "default" if now.level == now.default else "no points yet"
        if drill and drill.skill == skill.key:
            yield f"drilled, own level {now.level}"
        if skill.blocked:
            yield "blocked"
        if skill.study_points:
            yield count(skill.study_points, "study point")
        if skill.study_hours:
            yield f"{number(skill.study_hours)} hours"
        if skill.rights and now.next_level is not None:
            yield f"may buy {now.next_level} for {number(now.price)}"

    def has_gains(self, subject: GurpsSkill) -> bool:
        return bool(subject.points or subject.study_points or subject.study_hours)

    def differs_from_import(self, learner: GurpsLearner) -> bool | None:
        imported = learner.student.system_state.last_import
        if imported is None:
            return None
        skill = learner.subject
        line = imported.skills.get(skill.key, SheetLine())
        if skill.key in imported.skills and self.level(learner) != line.level:
            return True
        return (skill.points, skill.study_hours, skill.relative) != (
            line.points,
            line.study_hours,
            line.relative,
        )

    def hired_teachers(self, settings: Settings) -> dict[str, HiredTeacher]:
        return {
            grade: HiredTeacher(
                settings.rule(teachers.GRADE_LEVEL[grade]), settings.rule(teachers.GRADE_FEE[grade])
            )
            for grade in teachers.GRADES
        }

    def check(self, skill: str, rank: int, against: int | None) -> DueRoll:
        return DueRoll("", "", "", DICE, (Modifier(rank, skill),))

    def use_roll(self, learner: GurpsLearner, use: Use) -> DueRoll:
        facts = {"teaches": int(teaches(use)), "order": use.order}
        return replace(super().use_roll(learner, use), facts=facts)

    def lapse(self, at: Break, learner: GurpsLearner) -> Effects:
        drill = learner.student.system_state.drill
        if at == "session" and learner.subject.rights:
            yield from rights.age_rights(learner.subject)
        if at == "adventure" and drill and drill.skill == learner.subject.key:
            yield from intensive.lapse(learner)

    def turn_of_review(self, at: Break, learner: GurpsLearner) -> int | None:
        return learner.subject.tried if at == "session" and learner.subject.tried else None

    def review(self, at: Break, learner: GurpsLearner) -> Effects:
        yield Roll(in_play.review_roll(learner))

    def throws_dice(self, roll: DueRoll) -> bool:
        return roll.is_plain or roll.score >= LOWEST_TARGET

    def judge(self, roll: DueRoll, total: int) -> Result | None:
        return super().judge(roll, total) if roll.is_plain else result_of(roll.score, total)

    def state_before_reroll(
        self, student: GurpsCharacter, changeable_then: GurpsState, key: str
    ) -> GurpsState:
        now = student.system_state
        if not now.drill or now.drill.skill != key:
            return now  # A drill in any other skill is not this roll's doing.
        earlier = changeable_then.drill
        is_still_on_the_sheet = earlier is not None and earlier.skill in student.subjects
        return replace(now, drill=earlier if is_still_on_the_sheet else None)

    def changeable_state(self, state: GurpsState) -> GurpsState:
        return GurpsState(drill=state.drill)


class ThirdEdition(Gurps):
    """Study earns study points, and skills can be blocked, applied, or learned free."""

    name = THIRD
    title = "GURPS 3e"
    methods = (Study(), *SHARED_METHODS)
    house_rules = (*SHARED_HOUSE_RULES, *in_play.HOUSE_RULES, *applying.HOUSE_RULES)
    play_rules = {**in_play.PLAY_RULES, **applying.PLAY_RULES}
    definition_keys = definitions.definition_keys(THIRD)
    skill_keys = (SKILL_LEVEL, POINTS, STUDY_POINTS, BLOCKED, BONUS)


class FourthEdition(Gurps):
    """Study earns learning hours, and a free character has a longer day."""

    name = FOURTH
    title = "GURPS 4e"
    methods = (HourlyStudy(), OnTheJob(), Bootcamp(), *SHARED_METHODS)
    house_rules = (*SHARED_HOUSE_RULES, FOURTH_EDITION_FREE_HOURS)
    play_rules = in_play.PLAY_RULES
    definition_keys = definitions.definition_keys(FOURTH)
    skill_keys = (SKILL_LEVEL, POINTS, STUDY_HOURS, BONUS, TALENT)

    def free_hours(self, settings: Settings, character: GurpsCharacter) -> Decimal:
        if character.status == "free":
            return settings.rule(FOURTH_EDITION_FREE_HOURS)
        return super().free_hours(settings, character)

    def skill_values(self, learner: GurpsLearner) -> dict[str, Any]:
        return super().skill_values(learner) | {
            STUDY_HOURS.name: learner.subject.study_hours,
            TALENT.name: learner.subject.talent,
        }
