"""Making a due roll: throwing it, or leaving it for a player, and logging what came of it."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from drillyard.campaign.draft import Draft
from drillyard.campaign.keeping import Levels, end_if_over, keep, keep_and_log
from drillyard.campaign.lessons import resolve
from drillyard.campaign.state import MadeRoll
from drillyard.rules.dice import Throw, read_dice
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson
from drillyard.rules.model import training_id
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import fold

NO_THROW = Throw(0)


def make_roll(
    draft: Draft,
    roll: DueRoll | None,
    learners: Sequence[Learner],
    *,
    may_wait: bool,
    called: str | None = None,
) -> None:
    """Make a roll and those that follow from it. `called` answers the first; if empty, the app throws it."""
    while roll:
        roller = draft.state.characters.get(roll.roller)
        waits = may_wait and called is None and roller is not None and roller.dice != "auto"
        if not learners[0].system.throws_dice(roll):
            throw: Throw | None = NO_THROW
        elif waits and draft.thrower.called is None:
            draft.state.waiting += (roll,)
            draft.changed()
            need = roll.explain() if draft.sees(roll.reveals) else veiled_need(roll)
            draft.tell(f"{draft.name_of(roll.roller)}, {roll.skill}: a roll of {roll.dice} waits. {need}.")
            return
        else:
            throw = draft.thrower.throw(draft.state, roll, called, secret=draft.secret)
        if throw is None:
            return
        roll, called = apply_throw(draft, roll, learners, throw), None


def apply_throw(
    draft: Draft, roll: DueRoll, learners: Sequence[Learner], throw: Throw, ruling: str = ""
) -> DueRoll | None:
    """Resolve and log one roll. With a `ruling`, that is logged in place of the dice."""
    if draft.secret:
        return _throw_in_secret(draft, roll, learners[0], throw, ruling)
    further, made = None, {}
    for learner in learners:
        training = learner.training if isinstance(learner, Lesson) else None
        skill, drill, refund = learner.skill, learner.drill, learner.points_spent
        further = resolve(learner, roll, throw.total)
        before = MadeRoll(roll, throw.total, skill, training, drill, learner.points_spent - refund)
        made[training_id(learner.student.id, fold(skill.name))] = before

    own = learners[0].student.id == roll.roller
    said, levels = keep(draft, learners[0]) if own else ("", None)
    _log_result(draft, roll, learners[0], throw, said, ruling, levels)
    for learner in learners:
        if not own:
            keep_and_log(draft, learner)
        if isinstance(learner, Lesson) and not further:
            end_if_over(draft, learner)
    draft.state.made |= made
    return further


def _throw_in_secret(
    draft: Draft, roll: DueRoll, learner: Learner, throw: Throw, ruling: str
) -> DueRoll | None:
    """Tell the GM what a roll would do. The learner is never kept, so no sheet changes."""
    before = learner.skill
    further = resolve(learner, roll, throw.total)
    said = " ".join(learner.said)
    learner.said = ()
    if learner.skill != before:
        said = f"Once revealed: {said}"
    _log_result(draft, roll, learner, throw, said, ruling, None)
    draft.hold_secret(roll, throw.total, ruling)
    return further


def _log_result(
    draft: Draft, roll: DueRoll, learner: Learner, throw: Throw, said: str, ruling: str, levels: Levels | None
) -> None:
    if ruling:
        text = f"{ruling} {said}".strip()
        outcome = learner.system.judge(roll, throw.total)
        draft.log("ruling", text, roll.roller, roll.skill, levels=levels, rule=roll.purpose, outcome=outcome)
    else:
        _log_roll(draft, roll, learner, throw, said, levels=levels)


def _log_roll(draft: Draft, roll: DueRoll, learner: Learner, throw: Throw, said: str, **more: Any) -> None:
    outcome = learner.system.judge(roll, throw.total)
    verdict = f"{outcome.capitalize()}. {said}" if outcome else said
    if throw is NO_THROW:
        result = f"which no dice can make. {verdict}".strip()
    else:
        result = f"rolled {read_dice(roll.dice).describe(throw)}. {verdict}".strip()
        more |= {"dice": roll.dice, "faces": throw.faces, "total": throw.total}
    if roll.day and roll.day < draft.state.day:
        result += f" ({'Due' if roll.trainings else 'Rolled in secret'} on day {roll.day}.)"
    if roll.reveals:
        more |= {"reveals": roll.reveals, "veiled": f"{veiled_need(roll)}, {result}"}
    draft.log(
        "attempt" if throw is NO_THROW else "roll",
        f"{roll.explain()}, {result}",
        roll.roller,
        roll.skill,
        rule=roll.purpose,
        target=roll.target,
        outcome=outcome,
        modifiers=roll.modifiers,
        **more,
    )


def veiled_need(roll: DueRoll) -> str:
    """A roll's need without the teacher's numbers. A target to roll under is one of them."""
    return (
        f"{roll.dice} against the teacher's level"
        if roll.reading == "under"
        else f"{roll.dice} {roll.need()}"
    )


def students_of(rolls: Iterable[DueRoll]) -> list[str]:
    return [training.partition("/")[0] for roll in rolls for training in roll.trainings]


def answer(draft: Draft, roll: DueRoll, called: str | None, *, may_wait: bool = True) -> None:
    """Make a roll that was waiting."""
    draft.state.waiting = tuple(other for other in draft.state.waiting if other != roll)
    draft.changed()
    lessons = [draft.lesson(draft.state.trainings[training]) for training in roll.trainings]
    make_roll(draft, replace(roll, left=False), lessons, may_wait=may_wait, called=called)
