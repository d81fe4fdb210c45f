"""Running a list of steps.

A run changes nothing until it ends. When it comes to a roll that has not been made, it stops and asks for
it; and once the total is known it starts again from the top, with the rolls so far. So a run can wait for
a player, be saved, be rolled again or fail, and never leaves a sheet half changed.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.messages import Message
from drillyard.rules.characters import ZERO
from drillyard.rules.files import messages
from drillyard.rules.files.formulas import Formula
from drillyard.rules.files.model import Step
from drillyard.rules.files.rolls import (
    NAMES_OF_A_MARGIN,
    NAMES_OF_A_RESULT,
    NAMES_OF_ANY_ROLL,
    ROLL_NAMES,
    Thrown,
    as_facts,
    check_roll,
    from_facts,
    judged,
    modifiers_from,
    plain_roll,
)
from drillyard.rules.files.scope import Scope
from drillyard.rules.files.sheets import Rulebook, SkillAtHand
from drillyard.rules.files.values import FormulaError, as_number, stored
from drillyard.rules.rolls import DueRoll

STEP = "step"  # The fact that says which step a roll is for.
BEFORE_STEPS = -1  # The step of a roll that a run starts with.


class StepsSoFar(NamedTuple):
    """How far the steps got. What they changed is in their scope."""

    said: tuple[Message, ...]  # Since the latest roll.
    roll: DueRoll | None = None  # If they wait for one.
    earned: Decimal = ZERO
    charged: Decimal = ZERO  # What was paid, less the refunds.
    ended: Literal["done", "failed"] | None = None


def run_steps(steps: Sequence[Step], scope: Scope, purpose: str, throws: Mapping[int, Thrown]) -> StepsSoFar:
    """Raises FormulaError, which says where."""
    said: tuple[Message, ...] = ()
    earned = ZERO
    charged = ZERO
    if BEFORE_STEPS in throws:
        scope.of_rolls |= throws[BEFORE_STEPS].names()
    for index, step in enumerate(steps):
        try:
            scope.against_of_step = None
            if step.condition and not step.condition.holds(scope):
                continue
            if step.checking and step.checking.against:
                scope.against_of_step = step.checking.against.number(scope)
            if step.rolls and index not in throws:
                roll = _roll_for(step, scope)
                facts = {**roll.facts, **as_facts(throws), STEP: index}
                return StepsSoFar(said, replace(roll, purpose=purpose, facts=facts), earned, charged)
            if step.rolls:
                scope.of_rolls |= throws[index].names()
                said = ()  # The log has had them.
            _change_numbers(step, scope)
            charged += _amount(step.pay, scope) - _amount(step.refund, scope)
            earned += _amount(step.earn, scope)
            said += tuple(_words_of(step, scope))
        except Refusal as refusal:
            is_placed = isinstance(refusal, FormulaError) and refusal.is_placed
            raise refusal if is_placed else FormulaError(refusal, step.where) from None
        if step.end:
            return StepsSoFar(said, None, earned, charged, step.end)
    return StepsSoFar(said, None, earned, charged)


def _roll_for(step: Step, scope: Scope) -> DueRoll:
    roller = scope.learner.student.id
    scope.has_read_teacher = False
    if step.throwing:
        roll = plain_roll(step.throwing, step.add, scope, scope.skill.name if scope.skill else "target")
    else:
        assert step.checking
        sheet = scope.teacher_sheet() if step.checking.by_teacher else scope.sheet
        if sheet is None:
            raise FormulaError('there is no teacher to make the check. Give it if = "taught".')
        if step.checking.by_teacher and scope.teacher_id:
            roller = scope.teacher_id
        if step.checking.against:
            step.checking.against.number(scope)  # Only to note whether it reads the teacher.
        skill = SkillAtHand(step.checking.skill) if step.checking.skill else scope.skill_at_hand()
        roll = check_roll(sheet, skill, scope.against)
        roll = replace(roll, modifiers=roll.modifiers + modifiers_from(step.add, scope))
    reveals = scope.teacher_id if scope.has_read_teacher else None
    return replace(
        roll, roller=roller, subject=scope.learner.subject.name, reveals=reveals, hides_need=bool(reveals)
    )


def _change_numbers(step: Step, scope: Scope) -> None:
    for target, sign, formula in step.assignments:
        value = formula.number(scope)
        if sign != "=":
            value = as_number(scope[target]) + (value if sign == "+=" else -value)
        scope.assign(target, value)
    if step.learn:
        up_to = step.up_to.level(scope) if step.up_to else None
        scope.sheet = scope.sheet.after_learning(scope.skill_at_hand(), step.learn.number(scope), up_to)


def _amount(formula: Formula | None, scope: Scope) -> Decimal:
    return stored(formula.number(scope)) if formula else ZERO


def _words_of(step: Step, scope: Scope) -> Iterator[Message]:
    scope.has_read_teacher = False
    if step.say and (text := step.say.in_words(scope)):
        yield messages.SAYS(text=text, reveals=scope.teacher_id if scope.has_read_teacher else None)


def throws_with(rulebook: Rulebook, roll: DueRoll, total: int) -> dict[int, Thrown]:
    """The rolls of a run, now that one more has been made. Raises FormulaError."""
    made = judged(rulebook, roll, total)
    return {**from_facts(roll.facts), roll.facts.get(STEP, BEFORE_STEPS): made}


def roll_names_read(steps: Sequence[Step]) -> set[str]:
    """What these steps can read of the rolls that were made before them."""
    read: set[str] = set()
    for step in steps:
        read.update(name for formula in step.formulas_before_dice() for name in formula.names)
        afterwards = {name for formula in step.formulas_after_dice() for name in formula.names}
        if step.rolls:
            afterwards -= set(NAMES_OF_ANY_ROLL)
        if step.can_fail:
            afterwards -= {*NAMES_OF_A_MARGIN, *NAMES_OF_A_RESULT}
        read |= afterwards
    return read.intersection(ROLL_NAMES)


def needs_only_result(steps: Sequence[Step], index: int) -> bool:
    """Whether no formula can read more of this step's roll than whether it passed, and how critically."""
    read = {name for formula in steps[index].formulas_after_dice() for name in formula.names}
    return (read | roll_names_read(steps[index + 1 :])).isdisjoint([*NAMES_OF_ANY_ROLL, "margin"])
