"""Gains that were written to a sheet, and have since been taken back here."""

import pytest

from tests.exchange.files import default, row, save
from tests.exchange.gcs_arithmetic import full_sheet, language, load, named, raise_skill, unspent

SYNC = "sync ada.gcs to=out overwrite=yes"
AGAIN = "sync out/ada.gcs to=out overwrite=yes"
SPARE = 50
PARTS = ("attributes", "skills", "spells", "traits", "total_points")

# Each with what the reply says of it. Sword is at 13 for 4 points, so its next level costs 4.
GAINS = {
    "buy Ada Sword": "takes back 4 points in Sword (14 to 13)",
    "skill Ada Sword points=8": "4 points in Sword (14 to 13) and 4 points of the total",
    "buy Ada Climbing": "takes back 1 point in Climbing; removes Climbing",
    "buy Ada Magery\nbuy Ada Glow": "removes Magery and Glow",
    "buy Ada ST": "takes back 1 level of ST",
    "buy Ada Will": "takes back 1 level of Will",
    'buy Ada "Combat Reflexes"': "takes back 1 level of Combat Reflexes; removes Combat Reflexes",
    "buy Ada Luck": "removes Luck",
    "define Grit system=gurps4 kind=advantage points=5 levels=3\nbuy Ada Grit until=3": "3 levels of Grit",
    "buy Ada Latin": "takes back 1 level of Latin",
    "buy Ada Norse": "removes Norse and Norse (written)",
    "award Ada points=3": "takes back 3 points of the total",
    "award Ada points=4\nbuy Ada Sword": "4 points in Sword (14 to 13) and 4 points of the total",
    "skill Ada Art study_hours=70": "takes back 40 hours in Art",
    "skill Ada Art points=2 study_hours=5": "takes back 1 point in Art (12 to 11)",
    "skill Ada Climbing study_hours=7": "takes back 7 hours in Climbing; removes Climbing",
    "skill Ada ST study_hours=30": "takes back 30 hours in ST",
    "buy Ada Cooking": "takes back 1 point in Cooking",
}


@pytest.fixture
def ada(table):
    art = row("Art", "iq/a", 1, 11, study=[{"type": "teacher", "hours": 30}])
    cooking = row("Cooking", "iq/a", 0, None)
    data = full_sheet(art, cooking, traits=[language("Latin", 1, 0)], spare=SPARE)
    table.do(f"""
        import {save("ada.gcs", data)}
        define Norse system=gurps4 kind=language
        define Luck system=gurps4 kind=advantage points=15
        define Glow system=gurps4 kind=spell difficulty=hard
    """)
    return table


def values(table):
    character = table.character("Ada")
    subjects = {
        each["name"]: (each["level"], each["points"], each["study_hours"])
        for each in character["skills"] + character["traits"]
        if each["name"] not in character["attributes"] or each["study_hours"]
    }
    return subjects, character["attributes"], character["points"], character["magery"]


def rows(data):
    return [
        (each["name"], each.get("points", 0)) for each in data["skills"] + data["spells"] + data["traits"]
    ]


def send_and_undo(table, gain):
    table.do(f"{gain}\n{SYNC}\nundo {len(gain.splitlines()) + 1}")


def revert_by_hand():
    original = load("ada.gcs")
    save("out/ada.gcs", load("out/ada.gcs") | {part: original[part] for part in PARTS})


@pytest.mark.parametrize(("gain", "words"), GAINS.items())
def test_an_undone_gain_comes_off_the_sheet_and_is_named(ada, gain, words):
    before = values(ada)
    send_and_undo(ada, gain)
    said = ada.do(AGAIN)
    assert words in said
    assert "leaves out what was taken back here" in said
    assert "adds" not in said
    assert values(ada) == before
    original, data = load("ada.gcs"), load("out/ada.gcs")
    assert rows(data) == rows(original)
    assert data["attributes"] == original["attributes"]
    assert (data["total_points"], unspent(data)) == (original["total_points"], SPARE)
    assert "as it was" in ada.do(AGAIN)


@pytest.mark.parametrize("gain", [gain for gain in GAINS if "ST study" not in gain])
def test_what_the_player_has_taken_off_too_is_lost_once_and_can_be_gained_again(ada, gain):
    before = values(ada)
    send_and_undo(ada, gain)
    revert_by_hand()
    assert "takes back" not in ada.do(AGAIN)
    assert values(ada) == before
    ada.do(gain)
    gained = values(ada)
    ada.do("import out/ada.gcs")
    assert values(ada) == gained


def test_what_the_player_has_added_meanwhile_stays(ada):
    send_and_undo(ada, "buy Ada Climbing\nbuy Ada Sword")
    data = raise_skill(raise_skill(load("out/ada.gcs"), "Climbing", 3), "Sword", 4)
    data["total_points"] += 2
    save("out/ada.gcs", data)
    ada.do(AGAIN)
    data = load("out/ada.gcs")
    assert [named(data, name)["points"] for name in ("Climbing", "Sword")] == [3, 8]
    assert unspent(data) == ada.character("Ada")["points"] == SPARE - 3 - 4 + 2


def test_half_of_a_new_language_is_taken_back(ada):
    ada.do("buy Ada Norse")
    send_and_undo(ada, 'buy Ada "Norse (written)"')
    said = ada.do(AGAIN)
    assert "takes back 1 level of Norse (written)" in said
    assert "adds" not in said
    assert named(load("out/ada.gcs"), "Language: Norse")["calc"]["points"] == 1


def test_a_gain_that_is_amended_away_comes_off_too(ada):
    before = values(ada)
    ada.do("buy Ada Climbing")
    ada.do(f"advance\n{SYNC}")
    ada.do("amend 3")
    assert values(ada) == before
    assert "removes Climbing" in ada.do(AGAIN)
    assert rows(load("out/ada.gcs")) == rows(load("ada.gcs"))


def test_a_new_skill_is_among_the_gains_that_are_kept(ada):
    assert "keeps the gains in Sword and Climbing" in ada.do(f"buy Ada Climbing\nbuy Ada Sword\n{SYNC}")


def test_a_skill_falls_back_with_the_skill_that_it_defaults_to(table):
    """Sword 15 gives Sabre a default of 13, worth 4 points. With Sword at 13 it is 11, and worth 1."""
    sabre = row(
        "Sabre", "dx/a", 1, 12, defaults=[default("Sword", -2)],
        defaulted_from=default("Sword", -2, adjusted_level=11, points=1),
    )  # fmt: skip
    table.do(f"import {save('ada.gcs', full_sheet(sabre, spare=8))}")
    table.do("buy Ada Sword until=15\nsync ada.gcs to=sent")
    assert named(load("sent/ada.gcs"), "Sabre")["calc"]["level"] == 13
    table.do("undo 2\nsync sent/ada.gcs to=back")
    assert table.skill("Ada", "Sabre")["level"] == 12
    assert named(load("back/ada.gcs"), "Sabre")["calc"]["level"] == 12
