"""The verbs that only GURPS has."""

from collections.abc import Iterator
from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import (
    OWN_SKILL,
    PARTY,
    ROLLS,
    SECRET,
    SKILL,
    WHO,
    WHY,
    for_each,
    learner_named,
)
from drillyard.campaign.draft import Draft
from drillyard.campaign.keeping import keep_and_log
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.lessons import with_rulings
from drillyard.campaign.rolling import make_roll
from drillyard.rules.errors import Refusal
from drillyard.rules.gurps import applying, play
from drillyard.rules.gurps.quick import QuickLearning, declare_circumstance
from drillyard.rules.gurps.system import Gurps
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.rolls import DueRoll
from drillyard.rules.values import LEVEL, NAME, YES_NO
from drillyard.rules.wording import count

STRESS = Param("stress", YES_NO, "Only a stressful roll has any effect on learning.", "yes")
MODIFIER = Param("modifier", LEVEL, "The situation's modifier.", "0")
ANY_SKILL = name_param(
    "SKILL", NAME, "One skill, or all his Quick Learning if left out.", "training", required=False
)
IN_PLAY: dict[str, Any] = {
    "names": (WHO, SKILL),
    "keys": (ROLLS, MODIFIER, STRESS, SECRET),
    "access": "proposal",
}


def _gurps_learner(campaign: Campaign, given: Given) -> Learner:
    character = campaign.character(given[WHO])
    if not character.system.startswith("gurps"):
        raise Refusal(f"That is a GURPS rule, and {character.name} plays {character.system}. Try roll.")
    return learner_named(campaign, given)


def _teaches(draft: Draft, learner: Learner, given: Given) -> bool:
    training = draft.training_in(learner.student, learner.skill.name)
    return given[STRESS] and not (training and training.method == QuickLearning.name)


def _roll_now(draft: Draft, learner: Learner, roll: DueRoll) -> None:
    if not draft.secret:
        roll = with_rulings(learner, roll)
    elif learner.skill.rulings:
        draft.tell("Your ruling waits for the next open roll, since players can see it. Use modifier= here.")
    make_roll(draft, roll, [learner], may_wait=False)


@command(
    "use",
    "Roll a skill in play.",
    hotkeys=(Hotkey("g", "sheet", "Use"), Hotkey("g", "roster", "Use skill")),
    **IN_PLAY,
)
def use(draft: Draft, given: Given) -> None:
    learner = _gurps_learner(draft, given)
    _roll_now(
        draft,
        learner,
        play.use_roll(learner, given[MODIFIER], _teaches(draft, learner, given), draft.next_place()),
    )


@command(
    "apply",
    "Try in play a skill that has only been studied.",
    hotkeys=(Hotkey("G", "sheet", "Apply"),),
    **IN_PLAY,
)
def apply(draft: Draft, given: Given) -> None:
    learner = _gurps_learner(draft, given)
    _roll_now(draft, learner, applying.recall_roll(learner, given[MODIFIER], _teaches(draft, learner, given)))


@command(
    "buy",
    "Buy the next level of a skill, with study points or with a right and character points.",
    names=(WHO, OWN_SKILL),
    hotkeys=(Hotkey("b", "sheet", "Buy"),),
    access="proposal",
)
def buy(draft: Draft, given: Given) -> None:
    learner = _gurps_learner(draft, given)
    play.buy(learner)
    keep_and_log(draft, learner)


def _gurps_skills(campaign: Campaign) -> Iterator[Learner]:
    for character in campaign.roster():
        for key in sorted(character.skills):
            if isinstance((learner := campaign.learner(character, key)).system, Gurps):
                yield learner


@command(
    "end-session",
    "End a game session: old rights to buy lapse, and fourth-edition skills used from default are "
    "rolled for.",
    keys=(ROLLS,),
    hotkeys=(Hotkey("E", "", "End session"),),
)
def end_session(draft: Draft, given: Given) -> None:
    draft.log("session", "The game session ends.")
    if waiting := sum(secret.roll is not None for secret in draft.state.secret_rolls.values()):
        draft.tell(f"{count(waiting, 'secret roll')} will count for learning only after reveal.")
    for learner in _gurps_skills(draft):
        if learner.skill.rights:
            play.age_rights(learner)
            keep_and_log(draft, learner)
    tried = [learner for learner in _gurps_skills(draft) if learner.skill.tried]
    for learner in sorted(tried, key=lambda learner: learner.skill.tried):
        _roll_now(draft, learner, play.review_roll(learner))


@command(
    "end-adventure", "End an adventure: drilled levels lapse.", hotkeys=(Hotkey("A", "", "End adventure"),)
)
def end_adventure(draft: Draft, given: Given) -> None:
    draft.log("session", "The adventure ends.")
    for character in draft.roster():
        if character.drill:
            learner = draft.learner(character, character.drill.skill)
            draft.let_roll_stand(character.id, character.drill.skill)
            learner.drill = None
            own = "has no level" if learner.level is None else f"is at {learner.level}"
            learner.say(f"The drill lapses: {learner.skill.name} {own}.")
            keep_and_log(draft, learner)


@command(
    "circumstance",
    "Declare a Major New Circumstance in this period of Quick Learning.",
    names=(PARTY, ANY_SKILL),
    keys=(WHY,),
    hotkeys=(Hotkey("c", "queue", "Circumstance"), Hotkey("c", "roster", "Circumstance")),
)
def circumstance(draft: Draft, given: Given) -> None:
    skill, why = given.get(ANY_SKILL), given.get(WHY) or ""

    def declare(student: Character) -> None:
        trainings = [draft.training(student, skill)] if skill else draft.trainings_of(student)
        quick = [training for training in trainings if training.method == QuickLearning.name]
        if not quick:
            where = f" in {skill}" if skill else ""
            raise Refusal(f"{student.name} has no Quick Learning under way{where}.")
        for lesson in map(draft.lesson, quick):
            declare_circumstance(lesson, why)
            keep_and_log(draft, lesson, "ruling")

    for_each(draft, given, declare)
