"""Keeping what a rule did to its scratch copy, and ending the trainings that are over."""

from drillyard.campaign import ledger
from drillyard.campaign.draft import Draft
from drillyard.campaign.lessons import days_served, goal_reached
from drillyard.campaign.records import EventKind
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson
from drillyard.rules.model import ZERO, Level, Training
from drillyard.rules.wording import count

Levels = tuple[Level | None, Level | None]


def keep(draft: Draft, learner: Learner) -> tuple[str, Levels | None]:
    """Write a learner into the draft. Returns what the rule said, and the move in level if there was one."""
    student, levels = draft.state.characters[learner.student.id], None
    draft.put_skill(learner)
    if learner.drill is not learner.student.drill:
        draft.change_character(student.id, drill=learner.drill)
    if learner.said:  # No rule moves a level in silence.
        now = draft.state.characters[student.id]
        before, after = (learner.system.level_in_play(learner.as_for(sheet)) for sheet in (student, now))
        levels = None if before == after else (before, after)
        draft.unsettled.add(student.id)
    if learner.points_spent:
        ledger.move(draft, student.id, "points", -learner.points_spent, learner.skill.name)
        owed = learner.points_spent - student.points
        if learner.points_spent > 0 and owed > 0:
            learner.say(f"{student.name} now owes {count(owed, 'point')}.")
    if isinstance(learner, Lesson):
        draft.put_training(learner.training)
    said, learner.said, learner.points_spent = " ".join(learner.said), (), ZERO
    return said, levels


def keep_and_log(draft: Draft, learner: Learner, kind: EventKind = "progress") -> None:
    said, levels = keep(draft, learner)
    if said:
        rule = learner.method.name if isinstance(learner, Lesson) else ""
        kind = "level" if levels and kind == "progress" else kind
        draft.log(kind, said, learner.student.id, learner.skill.name, levels=levels, rule=rule)


def end_training(draft: Draft, training: Training, why: str) -> None:
    state = draft.state
    del state.trainings[training.id]
    draft.let_roll_stand(training.student, training.skill)
    state.waiting = state.waiting_without(training.id)
    skill = state.characters[training.student].skills[training.skill].name
    draft.log("training", why, training.student, skill, rule=training.method)
    draft.changed()


def end_if_over(draft: Draft, lesson: Lesson) -> None:
    """For a lesson that has been kept, and has no roll left to make."""
    if goal_reached(lesson):
        end_training(
            draft, lesson.training, f"Training ends: the goal, {lesson.method.goal(lesson)}, is reached."
        )
    elif days_served(lesson):
        end_training(
            draft, lesson.training, f"Training ends after {count(lesson.training.days_done, 'day')}."
        )


def settle(draft: Draft) -> None:
    """End the trainings whose goals were reached by other means."""
    state, students, draft.unsettled = draft.state, sorted(draft.unsettled), set()
    for student in filter(None, map(state.characters.get, students)):
        for lesson in map(draft.lesson, draft.trainings_of(student)):
            if goal_reached(lesson):
                end_if_over(draft, lesson)
                draft.let_rolls_stand(student.id)  # Any of them may have led to this.
