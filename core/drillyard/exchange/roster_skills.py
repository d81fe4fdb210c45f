"""Entering one character's skills from his rows of a roster."""

from collections.abc import Mapping

from drillyard.campaign.draft import Draft
from drillyard.exchange import roster_layout as layout
from drillyard.exchange.roster_rows import Cells
from drillyard.base.errors import Refusal
from drillyard.systems.gurps import levels
from drillyard.systems.gurps.system import POINTS, SKILL_LEVEL
from drillyard.rules.learner import Learner
from drillyard.rules.model import Definition, Drill
from drillyard.base.parameters import Arguments
from drillyard.systems.registry import SYSTEMS
from drillyard.base.value_types import NAME
from drillyard.base.text import count, fold


def enter_skills(draft: Draft, identity: str, rows: list[Cells], own: Mapping[int, Definition]) -> None:
    """GURPS levels come last, because each can depend on the points in any other skill."""
    entered: dict[str, Cells] = {}
    for row in rows:
        with row.blamed():
            name = NAME.parse(row.texts["skill"])
            first = entered.setdefault(fold(name), row)
            if first.texts != row.texts:
                raise Refusal(f"{name} is already on line {first.line}, with other values.")
            _enter(draft, _learner(draft, identity, name, own.get(row.line)), row)
    if draft.state.characters[identity].system not in levels.ATTRIBUTES:
        return
    with_level = {key: row for key, row in entered.items() if "level" in row.texts}
    # A level that is given its points can move the defaults of the skills before it.
    for passes_left in reversed(range(levels.LONGEST_CHAIN)):
        faults, moved = [], False
        for key, row in with_level.items():
            learner = draft.learner(draft.state.characters[identity], key)
            try:
                with row.blamed():
                    moved |= _reach_level(draft, learner, row.given(["level", "points"]))
            except Refusal as refusal:
                faults.append(refusal)
        if faults and not (moved and passes_left):
            raise faults[0]
        if not moved:
            return


def _learner(draft: Draft, identity: str, name: str, definition: Definition | None) -> Learner:
    character = draft.state.characters[identity]
    if fold(name) not in character.skills and not SYSTEMS[character.system].definition(draft.world, name):
        try:
            draft.learner(character, name)
        except Refusal as refusal:
            raise Refusal(f"{refusal} Or fill in its attribute and difficulty.") from None
    learner = draft.learner(character, name)
    if definition:
        learner.change_skill(name=name, definition=definition)
    return learner


def _enter(draft: Draft, learner: Learner, row: Cells) -> None:
    system, given = learner.system, row.given(layout.SKILL_KEYS)
    # A spreadsheet may fill a column with zeros, on the rows of other systems too.
    own = {param.key for param in system.skill_keys}
    given = Arguments(
        {key: text for key, text in given.texts.items() if key in own or fold(text) not in ("0", "no")}
    )
    given.allow_only(system.skill_keys, f"A {system.title} skill")
    if system.name in levels.ATTRIBUTES:
        if POINTS in given and given[POINTS] != learner.skill.points:
            levels.set_points(learner, given[POINTS])
        given = given.without([SKILL_LEVEL, POINTS])
    elif fold(given.texts.get("level", "")) == fold(str(learner.level)):
        given = given.without([SKILL_LEVEL])
    system.enter(learner, given)
    extras = row.given(layout.SKILL_COLUMNS)
    learner.change_skill(**extras.values(layout.SKILL_STATE))
    draft.put_skill(learner)
    draft.unsettled.add(learner.student.id)
    if layout.DRILLED in extras:
        if system.name not in levels.ATTRIBUTES:
            raise Refusal(f"A {system.title} skill cannot be drilled.")
        draft.change_character(
            learner.student.id, drill=Drill(fold(learner.skill.name), extras[layout.DRILLED])
        )


def _reach_level(draft: Draft, learner: Learner, given: Arguments) -> bool:
    """Whether the skill had to change."""
    level, now, name = given[SKILL_LEVEL], levels.standing(learner), learner.skill.name
    if level in (None, now.level):
        return False
    if POINTS not in given:
        learner.system.enter(learner, given)
    elif (
        not given[POINTS]
        and now.scale
        and level is not None
        and (level < now.scale.first or learner.skill.definition)
    ):
        learner.change_skill(relative=level - now.scale.first)
    if learner.level != level:
        raise Refusal(
            f"With {count(learner.skill.points, 'point')}, {name} would be at {learner.level}, not {level}. "
            "Empty the level or the points, or add a bonus."
        )
    draft.put_skill(learner)
    return True
