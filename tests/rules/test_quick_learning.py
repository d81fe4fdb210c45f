from decimal import Decimal

import pytest


@pytest.fixture
def fred(table):
    """Seamanship is Easy: 8 by default, with its first level at 11."""
    table.do("add Fred IQ=12\ntrain Fred Seamanship method=quick teacher=npc")
    return table


def seamanship(table):
    return table.skill("Fred", "Seamanship")


@pytest.mark.parametrize(("teacher", "times"), [("npc", 1), ("self", 2)])
@pytest.mark.parametrize(
    ("difficulty", "days"), [("easy", 2), ("average", 4), ("hard", 6), ("very-hard", 16)]
)
def test_learning_periods(table, difficulty, days, teacher, times):
    table.do(f"""
        add Fred status=adventure
        train Fred Craft attribute=IQ difficulty={difficulty} default=IQ-7 method=quick teacher={teacher}
        advance {2 * days * times} rolls=12,12
    """)
    assert [roll["day"] for roll in table.rolls()] == [days * times, 2 * days * times]


def test_the_first_two_attempts_are_harder_however_they_went(fred):
    fred.do("advance 8 rolls=8,14,14,14")
    assert fred.targets() == [8, 10, 12, 12]


def test_circumstances_count_for_one_period_but_not_on_the_first_attempt(fred):
    fred.do(
        "circumstance Fred\nadvance 2 rolls=14\ncircumstance Fred\ncircumstance Fred Seamanship why=storm"
    )
    assert "two is the advised limit" in fred.do("circumstance Fred")
    fred.do("advance 4 rolls=13,13")
    assert fred.targets() == [8, 12 - 2 - 6, 12]


def test_a_critical_success_gives_one_level_and_helps_the_next_attempt_only(fred):
    fred.do("advance 6 rolls=3,14,14")
    assert (fred.targets(), seamanship(fred)["level"]) == ([8, 11, 12], 9)


@pytest.mark.parametrize(
    ("eidetic", "skill", "target"), [(1, "Cooking", 7), (2, "Cooking", 8), (2, "Shield", 6)]
)
def test_eidetic_memory_helps_mental_skills_and_all_roll_against_iq(table, eidetic, skill, target):
    table.do(f"add Fred DX=15 eidetic={eidetic}\ntrain Fred {skill} method=quick\nadvance 4")
    assert table.targets() == [target]


def test_a_target_under_three_is_an_attempt_without_dice(table):
    table.do("add Fred IQ=6\ntrain Fred Shield method=quick teacher=npc\nadvance 4 rolls=9")
    assert [(roll["day"], roll["target"]) for roll in table.rolls()] == [(4, 4)]


def test_a_critical_failure_loses_nothing_and_asks_for_a_mishap(fred):
    assert "mishap" in fred.do("advance 4 rolls=8,18")
    assert (seamanship(fred)["level"], seamanship(fred)["blocked"]) == (9, False)


def test_the_first_level_ends_it_and_is_paid_for_even_on_credit(fred):
    assert "owes 0.5 point" in fred.do("advance 6 rolls=8,8,8")
    assert (seamanship(fred)["level"], seamanship(fred)["points"]) == (11, Decimal("0.5"))
    assert (fred.character("Fred")["points"], fred.training("Fred", "Seamanship")) == (Decimal("-0.5"), None)


def test_a_lower_goal_costs_nothing_and_attempts_outlive_the_training(fred):
    fred.do("adjust Fred Seamanship until=9\nadvance 2 rolls=8")
    assert (fred.character("Fred")["points"], fred.training("Fred", "Seamanship")) == (0, None)
    fred.do("train Fred Seamanship method=quick teacher=npc\nadvance 2")
    assert fred.targets() == [8, 10]


@pytest.mark.parametrize(
    ("before", "line", "why"),
    [
        ("", "Karate", "no default"),
        ("skill Ann Shield level=9", "Shield", "already knows"),
        ("set Ann ST=13", "Climbing", "stops at 8"),
        ("", "Shield until=10", "only to the first level, 9"),
        ("add Twin", "Shield teacher=Twin", "no better"),
        ("skill Ann Shield blocked=yes", "Shield", "blocked"),
        ("", "Shield hours=3", "does not apply"),
    ],
)
def test_refusals(table, before, line, why):
    table.do(f"add Ann\n{before}")
    assert why in table.refused(f"train Ann {line} method=quick")


def test_an_outgrown_teacher_counts_half_and_goes_unpaid(table):
    table.do("""
        add Fred IQ=12 money=100
        add Mate IQ=13 money=0 status=adventure
        train Fred Seamanship method=quick teacher=Mate fee=5
        advance 6 rolls=8,14
    """)
    assert [roll["day"] for roll in table.rolls()] == [2, 6]
    assert (table.character("Fred")["money"], table.character("Mate")["money"]) == (90, 10)


def test_the_unnamed_teacher_comes_along_and_wounds_do_not_matter(fred):
    fred.do("set Fred status=travel wounded=yes\ntrain Fred Shield method=quick teacher=npc")
    assert [training["state"] for training in fred.status()["trainings"]] == ["active", "active"]


@pytest.mark.parametrize("total", [3, 8, 18])
def test_rolls_in_play_teach_nothing_meanwhile(fred, total):
    before = seamanship(fred)
    fred.do(f"use Fred Seamanship rolls={total}")
    assert (fred.targets(), seamanship(fred)) == ([8], before)


def test_in_the_fourth_edition_the_first_level_is_what_one_point_buys(table):
    table.do("add Fred system=gurps4 IQ=14 points=1\ntrain Fred Teaching method=quick teacher=npc")
    table.do("advance 16 rolls=9,9,9,9")
    assert (table.skill("Fred", "Teaching")["level"], table.character("Fred")["points"]) == (13, 0)
