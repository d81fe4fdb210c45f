"""The verbs that only GURPS has."""

from collections.abc import Iterator
from typing import cast

from drillyard.base.errors import Refusal
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.text import count
from drillyard.base.value_types import LEVEL, NAME, YES_NO
from drillyard.campaign.day.outcomes import keep_and_log
from drillyard.campaign.day.rolling import make_roll
from drillyard.campaign.day.step import with_rulings
from drillyard.campaign.draft import Draft
from drillyard.commands.declaration import Hotkey, changing_command
from drillyard.commands.parameters import OWN_SKILL, PARTY, ROLLS, SECRET, SKILL, WHO, WHY, learner_named
from drillyard.commands.party import for_each_member
from drillyard.rules.characters import Character
from drillyard.rules.effects import apply
from drillyard.rules.rolls import DueRoll
from drillyard.systems.gurps import applying, in_play, intensive, messages, rights
from drillyard.systems.gurps.quick_learning import QuickLearning, QuickLesson, declare_circumstance
from drillyard.systems.gurps.state import FOURTH, THIRD, GurpsCharacter, GurpsLearner

EDITIONS = (THIRD, FOURTH)
STRESS = Parameter("stress", YES_NO, "Only a stressful roll has any effect on learning.", "yes")
MODIFIER = Parameter("modifier", LEVEL, "The situation's modifier.", "0")
ANY_SKILL = positional(
    "SKILL", NAME, "One skill, or all their Quick Learning if left out.", "training", required=False
)
IN_PLAY_KEYS = (ROLLS, MODIFIER, STRESS, SECRET)


def _gurps_learner(draft: Draft, arguments: Arguments) -> GurpsLearner:
    character = draft.character(arguments[WHO])
    if character.system not in EDITIONS:
        raise Refusal(f"That is a GURPS rule, and {character.name} plays {character.system}. Try roll.")
    return cast(GurpsLearner, learner_named(draft, arguments))


def _gurps_characters(draft: Draft) -> list[GurpsCharacter]:
    return [cast(GurpsCharacter, each) for each in draft.roster() if each.system in EDITIONS]


def _gurps_skills(draft: Draft) -> Iterator[GurpsLearner]:
    for character in _gurps_characters(draft):
        for key in sorted(character.subjects):
            yield cast(GurpsLearner, draft.learner(character, key))


def _teaches(draft: Draft, learner: GurpsLearner, arguments: Arguments) -> bool:
    """Only a stressful roll teaches, and none does while Quick Learning of the skill is under way."""
    training = draft.training_in(learner.student, learner.subject.name)
    is_learning_quickly = training is not None and training.method == QuickLearning.name
    return arguments[STRESS] and not is_learning_quickly


def _roll_now(draft: Draft, learner: GurpsLearner, roll: DueRoll) -> None:
    if not draft.secret:
        learner, roll = with_rulings(learner, roll)
    elif learner.subject.rulings:
        draft.tell("Your ruling waits for the next open roll, since players can see it. Use modifier= here.")
    make_roll(draft, roll, [learner], may_wait=False)


@changing_command(
    "use",
    "Roll a skill in play.",
    names=(WHO, SKILL),
    keys=IN_PLAY_KEYS,
    hotkeys=(Hotkey("g", "sheet", "Use"), Hotkey("g", "roster", "Use skill")),
    access="proposal",
    systems=EDITIONS,
)
def use(draft: Draft, arguments: Arguments) -> None:
    learner = _gurps_learner(draft, arguments)
    teaches = _teaches(draft, learner, arguments)
    roll = in_play.use_roll(learner, arguments[MODIFIER], teaches=teaches, order=draft.next_order())
    _roll_now(draft, learner, roll)


@changing_command(
    "apply",
    "Try in play a skill that has only been studied.",
    names=(WHO, SKILL),
    keys=IN_PLAY_KEYS,
    hotkeys=(Hotkey("G", "sheet", "Apply"),),
    access="proposal",
    systems=(THIRD,),
)
def apply_knowledge(draft: Draft, arguments: Arguments) -> None:
    learner = _gurps_learner(draft, arguments)
    teaches = _teaches(draft, learner, arguments)
    _roll_now(draft, learner, applying.recall_roll(learner, arguments[MODIFIER], teaches=teaches))


@changing_command(
    "buy",
    "Buy the next level of a skill, with study points or with a right and character points.",
    names=(WHO, OWN_SKILL),
    hotkeys=(Hotkey("b", "sheet", "Buy"),),
    access="proposal",
    systems=EDITIONS,
)
def buy(draft: Draft, arguments: Arguments) -> None:
    learner = _gurps_learner(draft, arguments)
    keep_and_log(draft, apply(learner, rights.buy(learner)))


@changing_command(
    "end-session",
    "End a game session: old rights to buy lapse, "
    "and fourth-edition skills used from default are rolled for.",
    keys=(ROLLS,),
    hotkeys=(Hotkey("E", "", "End session"),),
    systems=EDITIONS,
)
def end_session(draft: Draft, arguments: Arguments) -> None:
    draft.log("session", messages.SESSION_ENDS())
    unrevealed = sum(secret.roll is not None for secret in draft.state.secret_rolls.values())
    if unrevealed:
        draft.tell(f"{count(unrevealed, 'secret roll')} will count for learning only after reveal.")
    for learner in _gurps_skills(draft):
        if learner.subject.rights:
            keep_and_log(draft, apply(learner, rights.age_rights(learner.subject)))
    tried = [learner for learner in _gurps_skills(draft) if learner.subject.tried]
    for learner in sorted(tried, key=lambda learner: learner.subject.tried):
        _roll_now(draft, learner, in_play.review_roll(learner))


@changing_command(
    "end-adventure",
    "End an adventure: drilled levels lapse.",
    hotkeys=(Hotkey("A", "", "End adventure"),),
    systems=EDITIONS,
)
def end_adventure(draft: Draft, arguments: Arguments) -> None:
    draft.log("session", messages.ADVENTURE_ENDS())
    for character in _gurps_characters(draft):
        if drill := character.system_state.drill:
            learner = cast(GurpsLearner, draft.learner(character, drill.skill))
            keep_and_log(draft, apply(learner, intensive.lapse(learner)))


@changing_command(
    "circumstance",
    "Declare a Major New Circumstance in this period of Quick Learning.",
    names=(PARTY, ANY_SKILL),
    keys=(WHY,),
    hotkeys=(Hotkey("c", "queue", "Circumstance"), Hotkey("c", "roster", "Circumstance")),
    systems=EDITIONS,
)
def circumstance(draft: Draft, arguments: Arguments) -> None:
    skill = arguments.get(ANY_SKILL)
    why = arguments.get_or(WHY, "")

    def declare(student: Character) -> None:
        trainings = [draft.training(student, skill)] if skill else draft.trainings_of(student)
        quick = [training for training in trainings if training.method == QuickLearning.name]
        if student.system not in EDITIONS or not quick:
            where = f" in {skill}" if skill else ""
            raise Refusal(f"{student.name} has no Quick Learning under way{where}.")
        for training in quick:
            lesson = cast(QuickLesson, draft.lesson(training))
            keep_and_log(draft, apply(lesson, declare_circumstance(lesson, why)), "ruling")

    for_each_member(draft, arguments, declare)
