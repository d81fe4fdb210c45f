"""use, buy, end-session and apply, in the third edition."""

from decimal import Decimal

import pytest

HALF = Decimal("0.5")


@pytest.fixture
def ann(table):
    """Shield is at 8 by default, and its first level is 11."""
    table.do("add Ann DX=12 points=3\nskill Ann Shield")
    return table


def shield(table, *fields):
    return tuple(table.skill("Ann", "Shield")[field] for field in fields)


@pytest.mark.parametrize(
    ("skill", "totals", "result"),
    [
        ("points=0", [8], (8, 1, False)),
        ("points=0", [8, 8], (8, 1, False)),
        ("points=0", [9], (8, 0, False)),
        ("points=0", [8, 4], (11, 0, False)),
        ("points=0", [8, 18], (8, 0, True)),
        ("blocked=yes", [8], (8, 0, True)),
        ("blocked=yes", [4], (8, 1, False)),
        ("points=1", [8, 4], (12, 2, False)),
        ("points=1", [8, 18], (12, 1, False)),
    ],
)
def test_stressful_rolls(ann, skill, totals, result):
    ann.do("\n".join([f"skill Ann Shield {skill}", *(f"use Ann Shield rolls={total}" for total in totals)]))
    assert (shield(ann, "level", "rights", "blocked"), ann.character("Ann")["points"]) == (result, 3)


@pytest.mark.parametrize("total", [3, 8, 18])
def test_a_calm_roll_takes_its_modifier_and_teaches_nothing(ann, total):
    ann.do(f"use Ann Shield stress=no modifier=2 rolls={total}")
    assert (ann.targets(), shield(ann, "level", "rights", "blocked")) == ([10], (8, 0, False))


def test_a_skill_without_a_level_cannot_be_used(ann):
    assert "no level" in ann.refused("use Ann Karate")


def test_buying_needs_a_right_and_the_points(ann):
    assert "no right" in ann.refused("buy Ann Shield")
    ann.do("use Ann Shield rolls=8\nset Ann points=0.25")
    assert "costs 0.5 point" in ann.refused("buy Ann Shield")
    ann.do("set Ann points=2\nbuy Ann Shield")
    assert (shield(ann, "level", "rights"), ann.character("Ann")["points"]) == ((11, 0), 2 - HALF)


def test_study_points_are_spent_before_a_right(ann):
    ann.do("skill Ann Shield points=1 study_points=25\nuse Ann Shield rolls=8\nbuy Ann Shield")
    assert (shield(ann, "level", "rights", "study_points"), ann.character("Ann")["points"]) == ((13, 1, 5), 3)


def test_a_right_lapses_at_the_second_end_of_a_session_unless_renewed(ann):
    ann.do("use Ann Shield rolls=8\nend-session\nuse Ann Shield rolls=8\nend-session")
    assert shield(ann, "rights") == (1,)
    ann.do("end-session")
    assert shield(ann, "rights") == (0,)


def test_the_oldest_right_is_used_first(ann):
    ann.do("skill Ann Shield points=1\nuse Ann Shield rolls=8\nend-session\nuse Ann Shield rolls=8")
    ann.do("buy Ann Shield\nend-session")
    assert shield(ann, "level", "rights") == (13, 1)


def test_a_block_stalls_self_study_keeps_its_points_and_ends_with_knowing_the_skill(ann):
    ann.do("train Ann Shield\nadvance 4\nuse Ann Shield rolls=18\nadvance 4")
    assert (shield(ann, "study_points"), ann.training("Ann", "Shield")["state"]) == ((2,), "stalled")
    ann.do("adjust Ann Shield teacher=tutor\nadvance 8")
    assert shield(ann, "level", "blocked") == (11, False)


def test_a_block_entered_by_the_gm_also_takes_the_right_to_buy(ann):
    ann.do("use Ann Shield rolls=8\nskill Ann Shield blocked=yes")
    assert "no right" in ann.refused("buy Ann Shield")


def test_applying_needs_two_study_points_in_an_unknown_skill(ann):
    ann.do("skill Ann Shield study_points=1.9\nskill Ann Bow points=1 study_points=5")
    assert "takes 2 study points" in ann.refused("apply Ann Shield")
    assert "already knows" in ann.refused("apply Ann Bow")


@pytest.mark.parametrize(("points", "bonus"), [(2, 0), ("3.9", 0), (4, 1), (8, 2), (12, 3), (19, 3)])
def test_study_bonus(ann, points, bonus):
    ann.do(f"skill Ann Shield study_points={points}\napply Ann Shield modifier=-1 rolls=8,12")
    assert ann.targets() == [8, 8 + bonus - 1]


@pytest.mark.parametrize(
    ("definition", "target"),
    [
        ("attribute=IQ difficulty=easy default=none", 6),
        ("attribute=IQ difficulty=average default=none", 5),
        ("attribute=IQ difficulty=hard default=IQ-9", 4),
        ("attribute=IQ difficulty=very-hard", 3),
        ("attribute=IQ difficulty=hard default=DX-6", 6),
        ("kind=spell difficulty=hard", 7),
    ],
)
def test_the_base_of_an_applied_skill(ann, definition, target):
    ann.do(f"set Ann magery=3\nskill Ann Craft {definition} study_points=2\napply Ann Craft rolls=8,9")
    assert ann.targets() == [8, target]


def test_the_recall_goes_by_whoever_supplied_most_as_of_their_last_lesson_and_the_latest_on_a_tie(ann):
    ann.do("""
        add Mate
        skill Mate Shield level=17
        skill Mate Teaching level=15
        skill Ann Shield study_points=1
        train Ann Shield
        advance 2
        adjust Ann Shield teacher=Mate
        advance
        apply Ann Shield rolls=14
        advance
        skill Mate Teaching level=12
        apply Ann Shield rolls=14
    """)
    assert ann.targets() == [8, 11]


@pytest.mark.parametrize(
    ("skill", "total", "lost"), [("Shield", 9, False), ("Shield", 18, True), ("Judo", 9, True)]
)
def test_a_failed_recall_rolls_no_more_and_may_lose_a_turn(ann, skill, total, lost):
    said = ann.do(f"skill Ann {skill} study_points=2\napply Ann {skill} rolls={total}")
    assert ("turn is lost" in said, len(ann.rolls())) == (lost, 1)


def test_a_critical_recall_adds_one(ann):
    ann.do("skill Ann Shield study_points=2\napply Ann Shield rolls=4,12")
    assert ann.targets() == [8, 9]


@pytest.mark.parametrize(
    ("keys", "rolled", "result"),
    [
        ("", "8,8", (8, 3, 1, False)),
        ("", "8,4", (11, 0, 0, False)),
        ("", "8,18", (8, 1, 0, False)),
        ("", "8,4 stress=no", (8, 3, 0, False)),
        ("blocked=yes", "8,8", (8, 3, 0, True)),
        ("blocked=yes", "8,4", (8, 3, 1, False)),
    ],
)
def test_applied_rolls(ann, keys, rolled, result):
    ann.do(f"skill Ann Shield study_points=3 {keys}\napply Ann Shield rolls={rolled}")
    assert shield(ann, "level", "study_points", "rights", "blocked") == result
    assert ann.character("Ann")["points"] == 3


@pytest.mark.parametrize(("used", "left"), [(9, 0), (8, 3)])
def test_an_applied_right_costs_the_study_points_unless_they_hold_a_plain_one(ann, used, left):
    ann.do(f"skill Ann Shield study_points=3\napply Ann Shield rolls=8,8\nuse Ann Shield rolls={used}")
    ann.do("buy Ann Shield")
    assert (shield(ann, "study_points", "rights"), ann.character("Ann")["points"]) == ((left, 0), 3 - HALF)
