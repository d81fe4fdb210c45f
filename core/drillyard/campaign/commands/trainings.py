"""Starting, adjusting, pausing, moving and stopping trainings."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from drillyard.campaign import enrolment, ledger
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.commands.common import (
    PARTY,
    SKILL,
    TRAINED_SKILL,
    WHO,
    for_each,
    party,
    training_named,
)
from drillyard.campaign.commands.skills import DEFINITION_KEYS, define_in_passing, keys_to_define
from drillyard.campaign.day import why_not_running
from drillyard.campaign.draft import Draft
from drillyard.campaign.enrolment import METHOD, OPTIONS, SHARED, UNTIL
from drillyard.campaign.keeping import end_training, keep_and_log
from drillyard.campaign.language import Hotkey, command
from drillyard.campaign.schedule import entangled, plan_day
from drillyard.campaign.state import by_place
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.model import Character, Training
from drillyard.rules.params import Given, Param
from drillyard.rules.registry import METHODS_OF
from drillyard.rules.values import PRICE, YES_NO, Choice, Verbatim, Whole
from drillyard.rules.wording import coins, fold

COST = Param("cost", PRICE, "A one-off price, such as a book, paid now.", "0")
POSITION = Param(
    "position", Verbatim("a number, up or down", "up", "down"), "Its place in the queue; 1 is the top."
)
FIRST = Param("first", YES_NO, "Put the lesson first in the queue, ahead of the teacher's own study.", "no")
MOST_STATES_TOLD = 12


def _train_keys(campaign: Campaign, given: Given) -> Iterator[Param[Any]]:
    student = party(campaign, given)[0]
    methods, method = METHODS_OF[student.system], enrolment.method_named(student, given)
    undefined = keys_to_define(campaign, student, given[SKILL])
    yield from undefined
    yield Param(
        METHOD.name, Choice(*methods), f"{method.title}. {method.affirms or method.help}", next(iter(methods))
    )
    for param in enrolment.keys_of(method):
        yield dataclasses.replace(param, default="next") if param is UNTIL else param
    yield COST


@command(
    "train",
    "Start a training, at the end of the queue.",
    names=(PARTY, SKILL),
    keys=(METHOD, *SHARED, COST, FIRST, *OPTIONS),
    tailor=_train_keys,
    hotkeys=(Hotkey("n", "", "Train"),),
    access="proposal",
)
def train(draft: Draft, given: Given) -> None:
    define_in_passing(draft, party(draft, given)[0], given)
    terms, cost, first = given.without([COST, FIRST, *DEFINITION_KEYS]), given[COST], given[FIRST]
    started: list[str] = []

    def start(student: Character) -> None:
        lesson = enrolment.new_lesson(draft, student, given[SKILL], terms)
        ledger.require_money(student, cost, "to start")
        ledger.move(draft, student.id, "money", -cost, f"Starting {lesson.skill.name}")
        lesson.change_training(place=draft.next_place())
        paying = f", paying {coins(cost)}" if cost else ""
        lesson.say(f"Starts {enrolment.describe(lesson)}{paying}.")
        keep_and_log(draft, lesson, "training")
        if lesson.teacher:  # What the teacher's own roll gave him is now relied on.
            draft.let_roll_stand(lesson.teacher.id, lesson.training.skill)
        started.append(lesson.training.id)
        if first:
            _move(draft, lesson.training.id, len(started))

    for_each(draft, given, start)
    _tell_states(draft, started)


def _tell_states(draft: Draft, trainings: list[str]) -> None:
    """Say why any of these will not run tomorrow."""
    state = draft.state
    students = [state.trainings[key].student for key in trainings]
    schedule = plan_day(draft.world, state, entangled(state, *students))
    held_up = [schedule[key] for key in trainings if schedule[key].obstacle]
    for slot in held_up[:MOST_STATES_TOLD]:
        lesson, how, obstacle, *_ = slot
        assert obstacle
        draft.tell(f"{lesson.student.name}, {lesson.skill.name} is {how}. {why_not_running(draft, slot)}")
        ahead = state.trainings.get(obstacle.behind or "")
        if ahead and ahead.student == lesson.training.teacher and draft.actor.is_gm:
            draft.reply.offers = [FIRST]
    if untold := len(held_up[MOST_STATES_TOLD:]):
        draft.tell(f"{untold} more will not run tomorrow. The queue says why.")


def _move(draft: Draft, key: str, position: int) -> None:
    queue = sorted(draft.state.trainings.values(), key=by_place)
    places = [training.place for training in queue]
    queue.insert(position - 1, queue.pop([training.id for training in queue].index(key)))
    for training, place in zip(queue, places, strict=True):
        if training.place != place:
            draft.state.trainings[training.id] = replace(training, place=place)
    draft.changed()


def _position(campaign: Campaign, training: Training) -> int:
    return 1 + sum(other.place < training.place for other in campaign.state.trainings.values())


def _read_position(draft: Draft, training: Training, text: str) -> int:
    last = len(draft.state.trainings)
    if step := {"up": -1, "down": 1}.get(fold(text)):
        if not 1 <= (position := _position(draft, training) + step) <= last:
            raise Refusal(f"It is already at the {'top' if step < 0 else 'end'} of the queue.")
        return position
    return Param(POSITION.name, Whole(1, last), POSITION.help).read(text)


def _adjust_keys(campaign: Campaign, given: Given) -> Iterator[Param[Any]]:
    training = training_named(campaign, given)
    yield from enrolment.present_terms(campaign.lesson(training))
    if campaign.actor.is_gm:
        yield POSITION.at(str(_position(campaign, training)))


@command(
    "adjust",
    "Change a training's terms or its place in the queue, keeping its progress.",
    names=(WHO, TRAINED_SKILL),
    keys=(*SHARED, POSITION, FIRST, *OPTIONS),
    tailor=_adjust_keys,
    hotkeys=(
        Hotkey("e", "queue", "Adjust"),
        Hotkey("K", "queue", "Move up", at_once=True, preset={POSITION.key: "up"}),
        Hotkey("J", "queue", "Move down", at_once=True, preset={POSITION.key: "down"}),
    ),
    access="proposal",
)
def adjust(draft: Draft, given: Given) -> None:
    training = training_named(draft, given)
    lesson, terms = draft.lesson(training), given.without([POSITION, FIRST])
    if METHOD in given or COST in given:
        raise Refusal("method= and cost= cannot be adjusted. Stop the training, and start another.")
    if not given.without([]).texts:
        raise Misunderstood("adjust needs something to change, as in: adjust Fred Climbing hours=4")
    if POSITION in given and given[FIRST]:
        raise Misunderstood("Give position= or first=yes, not both.")
    if terms.texts:
        enrolment.apply_terms(draft, lesson, terms, training)
        starts_afresh = lesson.training.served != training.served
        if starts_afresh and any(training.id in roll.trainings for roll in draft.state.waiting):
            raise Refusal("It cannot start afresh while its roll waits. Answer that first, with rolled.")
        lesson.said = (f"Now {enrolment.describe(lesson)}.", *lesson.said)
        keep_and_log(draft, lesson, "training")
    if POSITION in given or given[FIRST]:
        if not draft.actor.is_gm:
            raise Refusal("Only the GM orders the queue.")
        position = 1 if given[FIRST] else _read_position(draft, training, given[POSITION])
        _move(draft, training.id, position)
        # The place counts trainings that players may not see.
        veil = {"reveals": enrolment.UNSEEN, "veiled": "Moves in the queue."}
        text = f"Moves to place {position} in the queue."
        draft.log("training", text, training.student, lesson.skill.name, **veil)
    _tell_states(draft, [training.id])


def _set_paused(draft: Draft, given: Given, paused: bool) -> None:
    lesson = draft.lesson(training_named(draft, given))
    if lesson.training.paused == paused:
        raise Refusal(
            f"{lesson.student.name}'s {lesson.skill.name} is {'already' if paused else 'not'} paused."
        )
    lesson.change_training(paused=paused)
    lesson.say("Training paused." if paused else "Training resumed.")
    keep_and_log(draft, lesson, "training")


ON_A_TRAINING: dict[str, Any] = {"names": (WHO, TRAINED_SKILL), "access": "proposal"}


@command(
    "pause", "Pause a training.", hotkeys=(Hotkey("p", "queue", "Pause", at_once=True),), **ON_A_TRAINING
)
def pause(draft: Draft, given: Given) -> None:
    _set_paused(draft, given, True)


@command(
    "resume",
    "Resume a paused training.",
    hotkeys=(Hotkey("p", "queue", "Resume", at_once=True),),
    **ON_A_TRAINING,
)
def resume(draft: Draft, given: Given) -> None:
    _set_paused(draft, given, False)
    _tell_states(draft, [training_named(draft, given).id])


@command(
    "stop",
    "End a training. What the student has gained in the skill stays.",
    hotkeys=(Hotkey("x", "queue", "Stop"),),
    **ON_A_TRAINING,
)
def stop(draft: Draft, given: Given) -> None:
    end_training(draft, training_named(draft, given), "Training stopped.")
