"""The GM's rulings on rolls: a modifier before one, and a new result or a mishap after it."""

from collections.abc import Iterator

from msgspec.structs import replace

from drillyard.campaign.commands.common import OWN_SKILL, ROLLS, SECRET, WHO, WHY, learner_named
from drillyard.campaign.commands.secrets import secret_rolls_of
from drillyard.campaign.commands.table import roll_waiting_for
from drillyard.campaign.day import logging_stalls
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.lessons import next_roll
from drillyard.campaign.records import Event
from drillyard.campaign.rolling import answer, apply_throw, make_roll, students_of
from drillyard.campaign.state import MadeRoll, SecretRoll
from drillyard.rules.dice import Throw, odds, read_dice
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.learner import Learner
from drillyard.rules.model import Modifier, training_id
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.system import System
from drillyard.rules.values import LEVEL, NAME, TEXT, Choice
from drillyard.rules.wording import bracketed, fold

BY = name_param("MODIFIER", LEVEL, "Such as +2 or -1. A positive one helps.")
LABEL = Param("why", NAME, "Its name in the log.", "GM's ruling")
TOTAL = name_param(
    "TOTAL", NAME, "The right total, or each face. Empty: the app rolls again.", required=False
)
RESULT = Param(
    "result", Choice("success", "failure", "critical-success", "critical-failure"), "Or force the result."
)
MISHAP = name_param("TEXT", TEXT, "What went wrong.")
STAYS_SECRET = "That roll is secret, so this is too. Show the roll first, with reveal."
MOST_RULINGS = 20
LOG_REACH = 5_000  # Events to look back through for a roll.


def _keys(key: str, label: str) -> tuple[Hotkey, ...]:
    return tuple(Hotkey(key, page, label) for page in ("queue", "sheet", "log"))


@command(
    "modify",
    "Put a named modifier on the next roll in a skill.",
    names=(WHO, OWN_SKILL, BY),
    keys=(LABEL,),
    hotkeys=_keys("+", "Modifier"),
)
def modify(draft: Draft, given: Given) -> None:
    learner = learner_named(draft, given)
    modifier = Modifier(given[BY], given[LABEL] or LABEL.default, ruled=True)
    name = learner.skill.name
    why = None if modifier.label == LABEL.default else modifier.label
    text = f"GM's ruling{bracketed(why)}: {modifier.value:+} on the next roll."
    draft.log("ruling", text, learner.student.id, name)
    if waiting := roll_waiting_for(draft, learner.student, name):
        changed = replace(waiting, modifiers=_with_ruling(waiting.modifiers, modifier))
        draft.state.waiting = tuple(changed if roll is waiting else roll for roll in draft.state.waiting)
        if not learner.system.throws_dice(changed):
            answer(draft, changed, None)
        return
    training = draft.training_in(learner.student, name)
    if training and (coming := next_roll(draft.lesson(training))):
        learner = draft.learner(draft.state.characters[coming.roll.roller], name)
    learner.change_skill(rulings=_with_ruling(learner.skill.rulings, modifier))
    draft.put_skill(learner)


def _with_ruling(modifiers: tuple[Modifier, ...], ruling: Modifier) -> tuple[Modifier, ...]:
    if sum(modifier.ruled for modifier in modifiers) >= MOST_RULINGS:
        raise Refusal(f"One roll can carry {MOST_RULINGS} rulings at most.")
    return *modifiers, ruling


def _made_rolls(draft: Draft, learner: Learner) -> dict[str, MadeRoll]:
    """One of today's rolls, for each skill that it decided."""
    student, key, today = learner.student, fold(learner.skill.name), draft.state.made
    as_roller = (m for m in today.values() if m.roll.roller == student.id and fold(m.roll.skill) == key)
    if made := today.get(training_id(student.id, key)) or next(as_roller, None):
        decided = made.roll.trainings or (training_id(student.id, key),)
        if all(each in today and today[each].roll == made.roll for each in decided):
            return {each: today[each] for each in decided}
    raise _irreplaceable(learner)


def _take_secret_roll(draft: Draft, learner: Learner, secrets: list[SecretRoll]) -> dict[str, MadeRoll]:
    """The latest secret roll in a skill, which has changed nothing that would need to be taken back."""
    if not secrets or not (roll := secrets[-1].roll):
        raise _irreplaceable(learner)
    draft.release_secrets(secrets[-1:])
    key = training_id(learner.student.id, fold(learner.skill.name))
    return {key: MadeRoll(roll, secrets[-1].total, learner.skill, drill=learner.drill)}


def _irreplaceable(learner: Learner) -> Refusal:
    return Refusal(
        f"{learner.student.name} has no roll in {learner.skill.name} that can still be replaced: only one "
        "made today, on which nothing later depends. Undo back to it from the history."
    )


def _before_the_roll(draft: Draft, key: str, made: MadeRoll) -> Learner:
    student = draft.state.characters[key.partition("/")[0]]
    if made.training:  # It may have been moved in the queue since.
        place = draft.state.trainings.get(key, made.training).place
        learner: Learner = draft.lesson(replace(made.training, place=place))
    else:
        learner = draft.learner(student, made.skill.name)
    learner.skill, learner.points_spent = made.skill, -made.points_spent
    if student.drill and student.drill.skill == fold(made.skill.name):  # Any other is not this roll's doing.
        learner.drill = made.drill if made.drill and made.drill.skill in student.skills else None
    return learner


def _latest_rolls(draft: Draft, roller: str, skill: str) -> Iterator[Event]:
    """His recent rolls and forced results in a skill, newest first."""
    last = draft.book.mark.events
    for stretch in draft.book.events.stretches(range(max(0, last - LOG_REACH), last), backward=True):
        for event in reversed(stretch.records):
            if event.outcome and event.character == roller and fold(event.skill or "") == fold(skill):
                yield event


def _forced(system: System, roll: DueRoll, total: int, outcome: str) -> tuple[DueRoll, int]:
    """The roll and the total nearest to those made that give this outcome."""
    totals = sorted(odds(read_dice(roll.dice)), key=lambda other: abs(other - total))
    for shift in sorted(range(-300, 301), key=abs):
        shifted = (
            replace(roll, modifiers=(*roll.modifiers, Modifier(shift, "forced", ruled=True)))
            if shift
            else roll
        )
        for other in totals:
            if system.judge(shifted, other) == outcome:
                return shifted, other
    raise Refusal(f"This roll has no {outcome}. Give a total instead.")


@command(
    "reroll",
    "Replace a roll just made: roll again, correct its total, or force its result. The original "
    "stays in the log.",
    names=(WHO, OWN_SKILL, TOTAL),
    rest=" ",
    keys=(RESULT, WHY, SECRET, ROLLS),
    hotkeys=(Hotkey("o", "", "Overrule"),),
)
def reroll(draft: Draft, given: Given) -> None:
    learner = learner_named(draft, given)
    latest = next(_latest_rolls(draft, learner.student.id, learner.skill.name), None)
    secrets = secret_rolls_of(draft, learner.student.id, learner.skill.name)
    draft.secret = bool(latest and latest.secret)
    made = _take_secret_roll(draft, learner, secrets) if draft.secret else _made_rolls(draft, learner)
    if given.get(SECRET) not in (None, draft.secret):
        raise Refusal(
            STAYS_SECRET
            if draft.secret
            else "Players have seen that roll, so what replaces it cannot be secret."
        )
    roll = next(iter(made.values())).roll
    with logging_stalls(draft, students_of([roll])):
        _replace_roll(draft, made, given)


def _replace_roll(draft: Draft, made: dict[str, MadeRoll], given: Given) -> None:
    first, total, why = next(iter(made.values())), given.get(TOTAL), given.get(WHY)
    roll, learners = first.roll, [_before_the_roll(draft, key, each) for key, each in made.items()]
    # A further roll that the first one earned goes with it.
    draft.state.waiting = tuple(
        other for other in draft.state.waiting if not set(other.trainings) & set(roll.trainings)
    )
    draft.changed()
    thrown = learners[0].system.throws_dice(roll)
    replaced = f"the roll of {first.total}" if thrown else "the attempt"
    ruling = f"GM's ruling{bracketed(why)}: {replaced}"
    if RESULT in given:
        if total:
            raise Misunderstood("Give a total or result=, not both.")
        outcome = given[RESULT].replace("-", " ")
        roll, forced = _forced(learners[0].system, roll, first.total, outcome)
        further = apply_throw(draft, roll, learners, Throw(forced), f"{ruling} counts as a {outcome}.")
        make_roll(draft, further, learners, may_wait=bool(roll.trainings))
    elif not thrown:
        raise Refusal("No dice could make that attempt, so only result= can replace it.")
    else:
        draft.log("ruling", f"{ruling} is set aside.", roll.roller, roll.skill, rule=roll.purpose)
        called = total or (None if ROLLS in given else "")
        make_roll(draft, roll, learners, may_wait=bool(roll.trainings), called=called)


@command(
    "mishap",
    "Write what went wrong onto the latest critical failure in a skill.",
    names=(WHO, OWN_SKILL, MISHAP),
    rest=" ",
    keys=(SECRET,),
    hotkeys=_keys("M", "Mishap"),
)
def mishap(draft: Draft, given: Given) -> None:
    learner = learner_named(draft, given)
    who, name = learner.student, learner.skill.name
    for event in _latest_rolls(draft, who.id, name):
        if event.outcome == "critical failure":
            if event.secret and given.get(SECRET) is False:
                raise Refusal(STAYS_SECRET)
            draft.secret |= event.secret
            text = f"GM's ruling, a mishap on the critical failure of day {event.day}: {given[MISHAP]}"
            draft.log("ruling", text, who.id, name, rule=event.rule)
            return
    raise Refusal(f"{who.name} has no recent critical failure in {name}. Try note.")
