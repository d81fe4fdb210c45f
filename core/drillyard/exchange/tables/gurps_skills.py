"""Entering a GURPS character's skills from a roster, where a level can rest on any other row."""

from typing import cast

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.parameters import Arguments
from drillyard.base.text import count
from drillyard.campaign.draft import Draft
from drillyard.exchange.tables.gurps_columns import DRILLED, SKILL_STATE, with_skill_state
from drillyard.exchange.tables.roster_row import Cells
from drillyard.rules.characters import Definition
from drillyard.rules.rule_inputs import Learner
from drillyard.systems.gurps import levels
from drillyard.systems.gurps.skill_entry import POINTS, SKILL_LEVEL, entered
from drillyard.systems.gurps.state import Drill, GurpsCharacter, GurpsDefinition, GurpsLearner, GurpsSkill


def enter_without_level(
    draft: Draft, any_learner: Learner, row: Cells, arguments: Arguments, own_definition: Definition | None
) -> None:
    """`arguments` are the row's keys of `skill`. The level waits for `reach_levels`."""
    learner = cast(GurpsLearner, any_learner)
    skill = learner.subject
    if isinstance(own_definition, GurpsDefinition):
        skill = replace(skill, name=own_definition.name, definition=own_definition)
    points = arguments.get_or(POINTS, skill.points)
    if points != skill.points:
        skill = levels.with_points(skill, points)
    skill = entered(learner.with_subject(skill), arguments.without([SKILL_LEVEL, POINTS]))
    state = row.arguments(SKILL_STATE)
    draft.put_subject(learner.student.id, with_skill_state(skill, state))
    if DRILLED in state:
        _drill(draft, learner.student.id, Drill(skill.key, state[DRILLED]))


def _drill(draft: Draft, character_id: str, drill: Drill) -> None:
    character = cast(GurpsCharacter, draft.state.characters[character_id])
    draft.put_character(replace(character, system_state=replace(character.system_state, drill=drill)))


def reach_levels(draft: Draft, character_id: str, rows: list[Cells]) -> None:
    """A level that is given its points can move the defaults of other skills, so this takes a few passes."""
    with_level = [row for row in rows if SKILL_LEVEL.key in row.texts]
    faults: list[Refusal] = []
    for _ in range(levels.LONGEST_CHAIN):
        faults = []
        has_moved = False
        for row in with_level:
            try:
                with row.blamed():
                    has_moved |= _reach_level(draft, character_id, row)
            except Refusal as fault:
                faults.append(fault)
        if not has_moved:
            break
    if faults:
        raise faults[0]


def _reach_level(draft: Draft, character_id: str, row: Cells) -> bool:
    """Whether the skill had to change."""
    learner = cast(GurpsLearner, draft.learner(draft.state.characters[character_id], row.skill))
    arguments = row.arguments([SKILL_LEVEL, POINTS])
    level = levels.standing(learner).level
    if arguments.texts[SKILL_LEVEL.key] == str(level):  # Even one that has grown past what can be typed.
        return False
    wanted = arguments[SKILL_LEVEL]
    if wanted is None or wanted == level:
        return False
    skill = _at_level(learner, wanted, arguments)
    reached = levels.standing(learner.with_subject(skill)).level
    if reached != wanted:
        raise Refusal(
            f"With {count(skill.points, 'point')}, {skill.name} would be at {reached}, not {wanted}. "
            "Empty the level or the points, or add a bonus."
        )
    draft.put_subject(character_id, skill)
    return True


def _at_level(learner: GurpsLearner, level: int, arguments: Arguments) -> GurpsSkill:
    """The skill as near to the level as the row's points allow."""
    if POINTS not in arguments:
        return entered(learner, arguments)
    skill = learner.subject
    scale = levels.standing(learner).scale
    if arguments[POINTS] or scale is None:
        return skill
    # Only an imported sheet can give a level without points that points could have bought.
    if level < scale.first or skill.definition:
        return replace(skill, relative=level - scale.first)
    return skill
