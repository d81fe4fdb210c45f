"""The terms of a training: reading them from a line, and checking them against the rules."""

from collections.abc import Iterator
from typing import Any

from drillyard.campaign.campaign import Campaign
from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.learner import Learner
from drillyard.rules.method import Lesson, Method
from drillyard.rules.model import Character, Training, training_id
from drillyard.rules.params import Given, Param
from drillyard.rules.registry import METHODS, METHODS_OF
from drillyard.rules.values import DAYS, NAME, PRICE, YES_NO, Amount, Choice, OrNone, Verbatim
from drillyard.rules.wording import count, fold, listing

METHOD = Param("method", Choice(*dict.fromkeys(m.name for m in METHODS)), "How it is learned.")
TEACHER = Param("teacher", NAME, "Someone on the roster, a hired teacher, or self.", "self", source="teacher")
UNTIL = Param(
    "until", Verbatim("a level, next or open", "next", "open"), "The goal. The next level if left out."
)
LIMIT = Param("days", OrNone(DAYS), "End after this many days of progress.", "none")
DAILY_HOURS = Param("hours", OrNone(Amount("0.01", 24), "all"), "The most hours a day that it takes.", "all")
FEE = Param("fee", OrNone(PRICE, "usual"), "The teacher's fee for a full day.", "usual")
TRAVELS = Param("travels", YES_NO, "Whether a hired teacher comes along on journeys.", "no")
SHARED: tuple[Param[Any], ...] = (TEACHER, UNTIL, LIMIT, DAILY_HOURS, FEE, TRAVELS)
OPTIONS = tuple({option.name: option for method in METHODS for option in method.options}.values())
UNSEEN = "?"  # Stands for a teacher whom a player has named but may not see.


def method_named(student: Character, given: Given) -> Method:
    methods = METHODS_OF[student.system]
    name = given.get(METHOD) or next(iter(methods))
    if name not in methods:
        raise Refusal(f"{student.name} plays {student.system}, whose methods are {listing(methods)}.")
    return methods[name]


def keys_of(method: Method) -> list[Param[Any]]:
    shared = [param for param in SHARED if param.name in method.shared_keys]
    return [*(p for p in shared if p is TEACHER), *method.options, *(p for p in shared if p is not TEACHER)]


def blank_lesson(learner: Learner, method: Method) -> Lesson:
    student, key = learner.student, fold(learner.skill.name)
    training = Training(training_id(student.id, key), student.id, key, method.name)
    return Lesson(learner.world, learner.system, student, learner.skill, method, training, None)


def present_terms(lesson: Lesson) -> Iterator[Param[Any]]:
    """The keys of a lesson's method, each at its present value."""
    training = lesson.training
    for param in keys_of(lesson.method):
        if param is TEACHER:
            yield TEACHER.at(lesson.teacher_name if lesson.teacher or not training.teacher else "")
        elif param is UNTIL:
            goal = lesson.method.goal(lesson)
            yield UNTIL.at("open" if goal is None else str(goal))
        elif param in SHARED:
            yield param.at(getattr(training, param.name))
        elif param.name in training.options:
            yield param.at(lesson.option(param))
        else:
            yield param


def new_lesson(campaign: Campaign, student: Character, skill: str, given: Given) -> Lesson:
    """A training as `train` would start it, not yet in the queue. `given` holds only its terms and method."""
    lesson = blank_lesson(campaign.learner(student, skill), method_named(student, given))
    if lesson.training.id in campaign.state.trainings:
        raise Refusal(
            f"{student.name} is already training {lesson.skill.name}. Change that with adjust, or stop it."
        )
    if lesson.method.one_at_a_time:
        for other in campaign.trainings_of(student):
            if other.method == lesson.method.name:
                skill = student.skills[other.skill].name
                raise Refusal(
                    f"{student.name} can have one {lesson.method.title} at a time, and is at {skill}."
                )
    apply_terms(campaign, lesson, given.without([METHOD]), None)
    return lesson


def apply_terms(campaign: Campaign, lesson: Lesson, given: Given, before: Training | None) -> None:
    """Put the given terms into a lesson, and refuse what the rules forbid."""
    method = lesson.method
    if TEACHER in given and TEACHER.name not in method.shared_keys and fold(given[TEACHER]) == "self":
        given = given.without([TEACHER])
    for param in (*SHARED, *OPTIONS):
        if param in given and param not in keys_of(method):
            raise Refusal(f"{param.name}= does not apply to {method.title} (method={method.name}).")
    given.allow_only(keys_of(method), method.title)
    if TEACHER in given:
        _appoint(campaign, lesson, given[TEACHER])
    options = {option.name: option.kind.show(given[option]) for option in method.options if option in given}
    lesson.change_training(
        options=lesson.training.options | options, **given.values([LIMIT, DAILY_HOURS, FEE, TRAVELS])
    )
    if given.get(TRAVELS) and not lesson.training.hired:
        raise Refusal("travels=yes is for a hired teacher. Give one with teacher=, or leave travels= out.")
    _set_goal(lesson, given, before)
    if (days := lesson.training.days) is not None and LIMIT in given and days <= lesson.training.days_done:
        raise Refusal(
            f"It has already run for {count(lesson.training.days_done, 'day')}. Give more, or stop it."
        )
    method.prepare(lesson, before)
    for goal in (lesson.training.until, method.goal(lesson)):
        if goal is not None and lesson.has_reached(goal):
            raise Refusal(
                f"{lesson.student.name} already has {lesson.skill.name} at {lesson.level}: the goal is met."
            )
    lesson.hours = method.demand(lesson).full_day
    obstacle = method.obstacle(lesson)
    if obstacle and obstacle.forbids:
        raise Refusal(obstacle.text, reveals=obstacle.reveals)


def _appoint(campaign: Campaign, lesson: Lesson, name: str) -> None:
    student, words = lesson.student, lesson.method.hired_teachers(lesson.world)
    hired = next((word for word in words if fold(word) == fold(name)), None)
    teacher = None if hired or fold(name) == "self" else campaign.look_up(name)
    if not (hired or teacher or fold(name) == "self"):
        known = [*words, *(character.name for character in campaign.roster())]
        choices = listing(["self", *words, "someone on the roster"], "or")
        raise Refusal(
            f"{lesson.method.title} has no teacher called "
            f"{name}.{suggestion(name, known, f'It takes {choices}.')}",
            reveals=UNSEEN,
        )
    if teacher and teacher.id == student.id:
        raise Refusal(f"{student.name} cannot be both student and teacher. To learn alone, use teacher=self.")
    if teacher and teacher.system != student.system:
        raise Refusal(f"{teacher.name} plays {teacher.system}, and cannot teach a {student.system} student.")
    teacher_id = teacher.id if teacher else None
    if (teacher_id, hired) != (lesson.training.teacher, lesson.training.hired):
        lesson.change_training(teacher=teacher_id, hired=hired, fee=None)
    lesson.teacher = teacher


def _set_goal(lesson: Lesson, given: Given, before: Training | None) -> None:
    if UNTIL in given and fold(given[UNTIL]) == "next":
        lesson.change_training(until=lesson.method.default_goal(lesson))
    elif UNTIL in given:
        try:
            lesson.change_training(
                until=OrNone(lesson.system.level_kind(lesson.world), "open").parse(given[UNTIL])
            )
        except Refusal as refusal:
            raise refusal.at(UNTIL.name) from None
    elif before is None and lesson.training.days is None:
        lesson.change_training(until=lesson.method.default_goal(lesson))


def describe(lesson: Lesson) -> str:
    """A training's terms in a few words."""
    training, goal = lesson.training, lesson.method.goal(lesson)
    teacher = f" with {lesson.teacher_name}" if lesson.teacher or training.hired else ""
    terms = [f"{lesson.method.title}{teacher}"]
    terms += [f"{name} {value}" for name, value in sorted(training.options.items())]
    terms += [f"until {goal}"] if goal is not None else []
    terms += [f"for {count(training.days, 'day')}"] if training.days else []
    terms += [f"{count(training.hours, 'hour')} a day"] if training.hours else []
    terms += [f"fee {FEE.kind.show(training.fee)}"] if training.fee is not None else []
    terms += ["the teacher travels"] if training.travels else []
    return ", ".join(terms)
