"""A character's level in a skill, and the price of the next one."""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from drillyard.rules.gurps.costs import CostTable, cost_table, first_level
from drillyard.rules.learner import Learner
from drillyard.rules.model import ZERO, Character, Default, Definition, Skill
from drillyard.rules.values import HIGHEST_LEVEL
from drillyard.rules.wording import fold

ATTRIBUTES = {"gurps3": ("ST", "DX", "IQ", "HT"), "gurps4": ("ST", "DX", "IQ", "HT", "Will", "Per")}
USUAL_ATTRIBUTE = 10
HIGHEST_DEFAULTING_ATTRIBUTE = 20
EIDETIC_MULTIPLIER = (1, 2, 4)
LEAST_POINTS = Decimal("0.25")
LEAST_SPELL_POINTS = Decimal(1)
LONGEST_CHAIN = 8  # Of skills that follow one another's defaults.


class Scale(NamedTuple):
    """How one character's points turn into levels of one skill."""

    first: int
    table: CostTable
    least: Decimal
    multiplier: int
    credit: Decimal
    limit: int | None = None  # How many levels there are to buy.

    def level_for(self, points: Decimal) -> int | None:
        step = self.table.step(points * self.multiplier + self.credit)
        step = step if self.limit is None else min(step, self.limit - 1)
        return self.first + step if points >= self.least and step >= 0 else None

    def points_for(self, level: int) -> Decimal:
        return max(self.least, (self.table.cost(level - self.first) - self.credit) / self.multiplier)

    @property
    def highest(self) -> int:
        """The last level that can be bought."""
        return HIGHEST_LEVEL if self.limit is None else min(HIGHEST_LEVEL, self.first + self.limit - 1)


class Standing(NamedTuple):
    level: int | None
    default: int | None
    scale: Scale | None  # None for a maneuver whose skill he does not know.
    next_level: int | None
    price: Decimal


def attribute(character: Character, name: str) -> int:
    if name in ("Will", "Per") and name not in character.attributes:
        name = "IQ"
    return int(character.attributes.get(name, USUAL_ATTRIBUTE))


def controlling_attribute(character: Character, definition: Definition) -> int:
    value = attribute(character, definition.attribute)
    if definition.kind == "spell":
        value += character.magery + (character.eidetic if character.system == "gurps3" else 0)
    return value


def standing(learner: Learner) -> Standing:
    return _standing_in(learner, learner.skill, learner.definition, own_points_only=False)


def _standing_in(
    learner: Learner, skill: Skill, definition: Definition, own_points_only: bool, chain: tuple[str, ...] = ()
) -> Standing:
    """`chain` names the skills whose levels wait for this one, and so cannot be its default."""
    student = learner.student
    from_attribute = from_skill = None
    for default in definition.defaults:
        if default.source in ATTRIBUTES[student.system] or default.source in student.attributes:
            value = min(attribute(student, default.source), HIGHEST_DEFAULTING_ATTRIBUTE) + default.penalty
            from_attribute = _highest(from_attribute, value)
        elif not own_points_only and fold(default.source) in student.skills:
            from_skill = _highest(from_skill, default_from_skill(learner, definition, default, chain))
    return _work_out(
        definition,
        controlling_attribute(student, definition),
        from_attribute,
        from_skill,
        student.eidetic,
        skill.points,
        None if own_points_only else skill.relative,
        skill.bonus + skill.talent,
        skill.credit,
    )


def default_from_skill(
    learner: Learner, definition: Definition, default: Default, chain: tuple[str, ...] = ()
) -> int | None:
    """The level that one default gives. It counts from what the source's own points buy, unless followed."""
    key = fold(default.source)
    source = learner.student.skills.get(key)
    if not source or not source.points or key in chain:
        return None
    its = source.definition or learner.system.require_definition(learner.world, source.name)
    if default.source == definition.follows and len(chain) < LONGEST_CHAIN:
        level = _standing_in(learner, source, its, False, (*chain, fold(definition.name))).level
    else:
        scale = _standing_in(learner, source, its, own_points_only=True).scale
        level = scale.level_for(source.points) if scale else None
    if level is None:
        return None
    if definition.kind != "maneuver":
        level -= source.bonus + source.talent
    if definition.defence:
        level = level // 2 + 3  # The skill's parry or block.
    return level + default.penalty


@lru_cache(maxsize=16_384)
def _work_out(
    definition: Definition,
    controlling: int,
    from_attribute: int | None,
    from_skill: int | None,
    eidetic: int,
    points: Decimal,
    relative: int | None,
    bonus: int,
    credit: Decimal,
) -> Standing:
    table = cost_table(definition)
    default = _highest(from_attribute, from_skill)
    if definition.kind != "maneuver":
        first = first_level(definition, controlling)
        if from_skill is not None and from_skill >= first:
            credit = max(credit, table.cost(from_skill - first))
    elif default is None:
        return Standing(None, None, None, None, ZERO)
    else:
        first = default + 1
    spell = definition.kind == "spell"
    multiplied = definition.system == "gurps3" and not definition.physical and not spell
    scale = Scale(
        first + bonus,
        table,
        LEAST_SPELL_POINTS if spell or definition.system == "gurps4" else LEAST_POINTS,
        EIDETIC_MULTIPLIER[eidetic] if multiplied else 1,
        credit,
        definition.limit,
    )
    default = None if default is None else default + bonus
    level = _highest(scale.level_for(points), default, None if relative is None else scale.first + relative)
    if level is not None and level >= scale.highest:
        return Standing(level, default, scale, None, ZERO)
    needed = scale.points_for(scale.first if level is None else max(scale.first, level + 1))
    return Standing(level, default, scale, scale.level_for(needed), needed - points)


def _highest(*levels: int | None) -> int | None:
    return max((level for level in levels if level is not None), default=None)


def known_level(learner: Learner) -> int | None:
    """His level, if the skill is known: one without points cannot be taught from."""
    return standing(learner).level if learner.skill.points else None


def level_in_play(learner: Learner) -> int | None:
    """His own level, or a drilled one while that is higher."""
    drill = learner.drill
    drilled = drill.level if drill and drill.skill == fold(learner.skill.name) else None
    return _highest(standing(learner).level, drilled)


def set_points(learner: Learner, points: Decimal) -> None:
    """Coming to know a skill lifts its block, and ends whatever led to a first purchase."""
    learner.change_skill(points=points)
    if points:
        rights = tuple(right for right in learner.skill.rights if right.kind == "level")
        learner.change_skill(relative=None, blocked=False, rights=rights, schooling=(), tried=0)


def gain_points(learner: Learner, points: Decimal) -> None:
    set_points(learner, learner.skill.points + points)


def why_no_next_level(learner: Learner) -> str:
    name, now = learner.skill.name, standing(learner)
    if now.scale:
        if now.level is not None and now.level < HIGHEST_LEVEL:
            return f"{name} is at its limit, {now.level}, and rises only with what it is based on."
        return f"{name} cannot rise above {HIGHEST_LEVEL}."
    bases = " or ".join(default.source for default in learner.definition.defaults)
    return f"{name} is a maneuver, and {learner.student.name} must first know {bases}."
