"""The contract of a training method. Whatever is in the registry is tested, with no edit here."""

from functools import cache
from itertools import product

import msgspec
import pytest

from drillyard.campaign.day.hours import FREE_HOURS
from drillyard.campaign.day.step import goal_reached, next_roll, resolve, serve, stride
from drillyard.rules.dice import odds, read_dice
from drillyard.systems.registry import METHODS, METHODS_OF
from tests.campaign.sandbox import Sandbox

GURPS = """
define Craft attribute=IQ difficulty=average
add Student IQ=12 money=100000 points=5
add Expert IQ=14 money=0
skill Expert Craft level=20
skill Expert Teaching level=15
"""
OPENINGS = {
    "gurps3": GURPS,
    "gurps4": GURPS,
    "fudge": """
define Craft attribute=Wits
define Teaching attribute=Wits
add Student Wits=Good money=100000
add Expert money=0
skill Expert Craft level=Superb
skill Expert Teaching level=Superb
""",
    "odnd": "add Student money=100000\nadd Expert money=0\nskill Expert Craft level=trained",
}
KEY = "student/craft"

every_method = pytest.mark.parametrize(
    ("method", "system"),
    [pytest.param(m, system, id=f"{system}-{m.name}") for m in METHODS for system in m.systems],
)


@cache
def setups(method, system):
    """A campaign with the training active, for each kind of teacher and variant that the rules allow."""
    start, found = Sandbox(OPENINGS[system], system=system), []
    world = start.lookup.world
    teachers = ["self", "Expert", *method.hired_teachers(world)[-1:]]
    for teacher, variant in product(teachers, method.variants(world)):
        terms = [f"{key}={value}" for key, value in variant.items()]
        terms += ["fee=3"] * (teacher != "self" and "fee" in method.shared_keys)
        line = f"train Student Craft method={method.name} teacher={teacher} {' '.join(terms)}"
        for box in (start.fork(f"set Student status={status}") for status in FREE_HOURS):
            if box.attempt(line) and box.lookup.schedule[KEY].state == "active":
                found.append(box)
                break
    assert found, "no legal way to start it"
    return found


def lesson_in(box):
    return box.lookup.schedule[KEY].lesson.fork()


def fee(lesson):
    return lesson.method.fee(lesson, lesson.method.demand(lesson))


def helpful_total(lesson, roll):
    totals = odds(read_dice(roll.dice))
    return min(totals) if roll.reading == "under" else max(totals)


def course(box):
    """A fork of the lesson before each stride, up to its goal, with the luckiest dice."""
    lesson = lesson_in(box)
    for _ in range(12):
        yield lesson.fork()
        roll = serve(lesson, stride(lesson))
        while roll:
            roll = resolve(lesson, roll, helpful_total(lesson, roll))
        if goal_reached(lesson) or lesson.method.obstacle(lesson):
            return


@every_method
def test_it_describes_itself(method, system):
    assert METHODS_OF[system][method.name] is method
    assert method.title and method.help.endswith(".")
    assert all(option.help and (option.required or option.default) for option in method.options)


@every_method
def test_a_stride_equals_its_single_days_with_the_same_fees(method, system):
    for start in (lesson for box in setups(method, system) for lesson in course(box)):
        for days in {stride(start), (stride(start) + 1) // 2}:
            at_once, singly, rolls = start.fork(), start.fork(), []
            roll = serve(at_once, days)
            for _ in range(days):
                assert (fee(singly), method.obstacle(singly)) == (fee(start), None)
                rolls.append(serve(singly))
            assert rolls == [None] * (days - 1) + [roll]
            assert (singly.skill, singly.training, singly.said) == (
                at_once.skill,
                at_once.training,
                at_once.said,
            )


@every_method
def test_it_never_mutates_its_inputs(method, system):
    for box in setups(method, system):
        before = msgspec.json.encode(box.state)
        for lesson in course(box):
            inputs = (lesson.skill, lesson.training, lesson.student, lesson.teacher)
            saved = msgspec.json.encode(inputs)
            method.progress(lesson), method.remarks(lesson), method.obstacle(lesson), fee(lesson)
            assert (lesson.skill, lesson.training, lesson.said) == (*inputs[:2], ())
            method.idle(lesson.fork())
            if roll := serve(lesson, stride(lesson)):
                resolve(lesson, roll, helpful_total(lesson, roll))
            assert msgspec.json.encode(inputs) == saved
        assert msgspec.json.encode(box.state) == before


@every_method
def test_no_total_lowers_a_level_or_raises_one_in_silence(method, system):
    for lesson in (lesson for box in setups(method, system) for lesson in course(box)):
        level = lesson.system.level_in_play(lesson)
        roll = serve(lesson, stride(lesson))
        assert lesson.said or lesson.system.level_in_play(lesson) == level
        for total in odds(read_dice(roll.dice)) if roll else ():
            resolve(after := lesson.fork(), roll, total)
            if (new := after.system.level_in_play(after)) != level:
                assert after.said
                assert after.system.rank(after.world, new) > after.system.rank(after.world, level)


@every_method
def test_it_finishes_and_explains_itself_in_the_log(method, system):
    for start in setups(method, system)[:3]:
        box = start.fork()
        while KEY in box.state.trainings and box.state.day < 3_000:
            box.do("advance next")
        log = box.log[len(start.log) - 1 :]
        assert log[0].text.startswith(f"Starts {method.title}")
        assert log[-1].text.startswith("Training ends")
        assert all(event.rule == method.name and event.text.endswith(".") for event in log)
        for event in (event for event in log if event.kind == "roll"):
            assert str(event.total) in event.text
            assert all(modifier.label in event.text for modifier in event.modifiers)


@every_method
def test_the_previewed_roll_is_the_one_played(method, system):
    for start in setups(method, system):
        coming = next_roll(lesson_in(start))
        box = start.fork(f"advance {coming.in_days if coming else 30}")
        played = [(e.day, e.dice, e.modifiers, e.target) for e in box.log if e.kind == "roll"][:1]
        roll = coming and coming.roll
        assert played == ([(coming.in_days, roll.dice, roll.modifiers, roll.target)] if coming else [])


@every_method
def test_the_student_pays_what_the_schedule_says_and_a_roster_teacher_gets_it(method, system):
    for start in setups(method, system):
        slot, people = start.lookup.schedule[KEY], start.fork("advance").state.characters
        assert people["student"].money == 100_000 - slot.fee
        assert people["expert"].money == (slot.fee if slot.lesson.teacher else 0)


@every_method
def test_a_paused_training_gains_and_costs_nothing(method, system):
    for start in setups(method, system):
        paused = start.fork("pause Student Craft")
        later = paused.fork("advance 20").state
        assert (later.characters, later.trainings) == (paused.state.characters, paused.state.trainings)


@every_method
def test_days_limits_it(method, system):
    if "days" not in method.shared_keys:
        pytest.skip("it has no days=")
    for start in setups(method, system):
        box = start.fork("adjust Student Craft days=1\nadvance")
        assert KEY not in box.state.trainings
