"""General code runs a game that it has never heard of. The game's rules head tests/support/tinkers.py."""

from decimal import Decimal

import pytest

from drillyard.base.errors import Refusal
from tests.support.tinkers import workshop

PEOPLE = """
add Ann money=100
add Bo money=100
"""
BUSY = (
    PEOPLE
    + """
add Cy money=7
add Dee system=gurps3
train Bo Wits hours=3 until=4
build Ann,Bo,Cy Clock
build Cy,Ann Clock
train Ann Calm
train Cy Filing until=5 pace=brisk
train Dee Climbing until=open
"""
)


def status(sandbox):
    return next(iter(sandbox.do("status").data))


def character(sandbox, name):
    return sandbox.lookup.character(name)


def texts(sandbox):
    return " ".join(row["text"] for row in sandbox.do("log").data)


def test_an_attribute_is_trained_to_its_goal():
    sandbox = workshop(PEOPLE + "train Ann Wits until=2\nadvance 5 stop=none")
    assert character(sandbox, "Ann").attributes == {"Wits": 1}
    sandbox.do("advance")
    assert character(sandbox, "Ann").attributes == {"Wits": 2}
    assert not sandbox.state.trainings


def test_two_trainings_of_one_student_both_keep_what_they_gain_on_one_day():
    sandbox = workshop(PEOPLE + "train Ann Wits hours=8\ntrain Ann Filing hours=2\nadvance 4 rolls=6")
    ann = character(sandbox, "Ann")
    assert (ann.attributes["Wits"], ann.subjects["filing"].steps) == (1, 1)


@pytest.mark.parametrize(("total", "steps"), [(3, 1), (2, 0)])
def test_a_trait_is_gained_or_the_attempt_ends(total, steps):
    sandbox = workshop(PEOPLE + f"train Ann Calm\nadvance 3 rolls={total}")
    assert character(sandbox, "Ann").subjects["calm"].steps == steps
    assert not sandbox.state.trainings


def test_a_method_is_refused_for_a_subject_of_another_kind():
    with pytest.raises(Refusal, match="Drill is not for Calm"):
        workshop(PEOPLE + "train Ann Calm method=drill")


@pytest.mark.parametrize(("total", "purse", "finished"), [(3, 100 - 4 + 25, 1), (1, 100 - 4 - 5, 0)])
def test_shared_work_takes_everyones_hours_and_the_leaders_money(total, purse, finished):
    sandbox = workshop(PEOPLE + f"build Ann,Bo Clock\nadvance 2 rolls={total}")
    ann = character(sandbox, "Ann")
    assert (ann.money, ann.subjects["clock"].times_finished) == (purse, finished)
    assert character(sandbox, "Bo").money == 100
    assert not sandbox.state.trainings
    assert ann.money == ann.money_in - ann.money_out


def test_a_helper_gives_only_the_hours_that_the_queue_above_has_left():
    sandbox = workshop(PEOPLE + "train Bo Wits hours=7\nbuild Ann,Bo Clock\nadvance 2")
    assert sandbox.state.trainings["ann/clock"].progress.done == 2 * (10 + 3)


def test_helping_leaves_no_hours_for_the_queue_below():
    sandbox = workshop(PEOPLE + "build Ann,Bo Clock\ntrain Bo Wits")
    assert [each["state"] for each in status(sandbox)["trainings"]] == ["active", "waiting"]


def test_work_goes_on_without_a_helper_who_leaves():
    sandbox = workshop(PEOPLE + "build Ann,Bo Clock\nadvance\nremove Bo\nadvance")
    assert sandbox.state.trainings["ann/clock"].progress.done == 20 + 10


def test_money_is_worded_in_the_games_own_coin():
    sandbox = workshop(PEOPLE + "build Ann,Bo Clock\nadvance 2 rolls=6")
    assert "The clock sells for 25 cogs." in texts(sandbox)


def test_a_reroll_takes_back_the_money_and_the_ending():
    sandbox = workshop(PEOPLE + "build Ann,Bo Clock\nadvance 2 rolls=6\nreroll Ann Clock rolls=2")
    ann = character(sandbox, "Ann")
    assert (ann.money, ann.subjects["clock"].times_finished) == (96, 0)
    assert sandbox.state.trainings["ann/clock"].progress.done == 30


def test_two_systems_may_use_one_key_for_different_things():
    sandbox = workshop(
        PEOPLE + "add Cy system=odnd\ntrain Cy Swimming pace=month\ntrain Ann Filing pace=brisk"
    )
    with pytest.raises(Refusal, match="brisk or steady"):
        sandbox.do("train Bo Filing pace=month")


def test_a_method_that_never_rolls_is_not_searched_for_ever():
    sandbox = workshop(PEOPLE + "train Ann Wits until=open")
    (training,) = status(sandbox)["trainings"]
    assert training["state"] == "active"


@pytest.mark.parametrize("seed", "12345")
def test_many_days_at_once_are_the_same_as_one_by_one(seed):
    start = workshop(BUSY, seed)
    at_once = start.fork("advance 40 stop=none")
    one_by_one = start.fork("advance stop=none\n" * 40)
    assert at_once.state == one_by_one.state
    assert at_once.log == one_by_one.log
    assert character(at_once, "Bo").attributes == {"Wits": 4}
    assert character(at_once, "Ann").money != Decimal(100)


@pytest.mark.parametrize("seed", "123")
def test_undo_takes_all_of_it_back(seed):
    start = workshop(BUSY, seed)
    assert start.fork("advance 40 stop=none\nundo").everything == start.everything
