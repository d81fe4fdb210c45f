"""The fourth edition's built-in skills and techniques."""

import json
from collections import defaultdict

import pytest

from drillyard.systems.gurps.catalogue import built_in, catalogue, specializations_of
from drillyard.systems.gurps.state import ATTRIBUTES, FOURTH
from tests.exchange.files import SAMPLES, needs_samples
from tests.support.table import Table

DIFFICULTIES = {"e": "easy", "a": "average", "h": "hard", "vh": "very-hard"}
LIBRARY = SAMPLES / "skl" / "basic_set_skills.skl"


@pytest.fixture
def yard(tmp_path):
    return Table.new(tmp_path / "yard", "add R points=20\nskill R Broadsword level=14", system=FOURTH)


def text_of(field):
    return field.get("qualifier") if isinstance(field, dict) else field


def title(name, specialization):
    return f"{text_of(name)} ({text_of(specialization)})" if text_of(specialization) else text_of(name)


def complete_rows(path):
    """Those with nothing left for a player to fill in, and no optional specialization."""
    rows = json.loads(path.read_text(encoding="utf-8"))["rows"]
    named = [(title(row["name"], row.get("specialization")), row) for row in rows]
    return [(name, row) for name, row in named if "@" not in name and not row.get("optional_specialization")]


@needs_samples
def test_every_skill_of_the_basic_set_has_its_attribute_difficulty_and_defaults():
    skills = [(name, row) for name, row in complete_rows(LIBRARY) if "default" not in row]
    assert len(skills) > 500
    for name, row in skills:
        ours = built_in(FOURTH, name)
        attribute, letter = row["difficulty"].split("/")
        assert (ours.attribute.lower(), ours.difficulty) == (attribute, DIFFICULTIES[letter]), name
        our_defaults = {each.source.lower(): each.penalty for each in ours.defaults}
        theirs = defaultdict(list)
        for default in row.get("defaults", []):
            is_skill = default["type"] == "skill"
            source = title(default["name"], default.get("specialization")) if is_skill else default["type"]
            if source != name and (not is_skill or source.lower() in catalogue(FOURTH)):
                theirs[source.lower()].append(default.get("modifier", 0))
        for source, penalties in theirs.items():
            assert our_defaults[source] >= max(penalties), name
        assert set(our_defaults.values()) <= {each.get("modifier", 0) for each in row.get("defaults", [])}, (
            name
        )


@needs_samples
def test_every_technique_of_the_basic_set_has_its_difficulty_default_and_limit():
    techniques = [(name, row) for name, row in complete_rows(LIBRARY) if "default" in row]
    assert len(techniques) > 50
    for name, row in techniques:
        default = row["default"]
        is_skill = default["type"] == "skill"
        base = title(default["name"], default.get("specialization")) if is_skill else default["type"].upper()
        if "@" not in base:
            ours = built_in(FOURTH, f"{name} ({base})") or built_in(FOURTH, name)
            penalty = default.get("modifier", 0)
            assert (ours.kind, ours.difficulty) == ("maneuver", DIFFICULTIES[row["difficulty"]]), name
            assert {each.penalty for each in ours.defaults if each.source.startswith(base)} == {penalty}, name
            assert ours.limit == (row["limit"] - penalty if "limit" in row else None), name


def test_every_default_names_something_that_is_built_in():
    for definition in catalogue(FOURTH).values():
        for default in definition.defaults:
            is_a_skill = built_in(FOURTH, default.source) or specializations_of(FOURTH, default.source)
            assert is_a_skill or default.source in ATTRIBUTES[FOURTH], definition.name


def test_a_skill_defaults_from_another(yard):
    yard.do("skill R Shortsword")
    assert yard.skill("R", "Shortsword")["level"] == 12


def test_a_specialization_is_asked_for_and_can_be_made_up(yard):
    assert '"Riding (Camel)"' in yard.refused("train R Riding")
    yard.do('skill R "Animal Handling (Yaks)" level=12\nskill R "riding (yaks)"')
    assert yard.skill("R", "Riding (Yaks)")["level"] == 9


@pytest.mark.parametrize("verb", ["train", "buy", "plan"])
def test_feint_asks_which_skill(yard, verb):
    question = 'Which skill is Feint for? Name it in brackets: "Feint (Broadsword)".'
    assert yard.refused(f"{verb} R Feint") == question


@needs_samples
def test_feint_asks_which_skill_after_a_library_is_imported(yard):
    yard.do(f"import {LIBRARY}\nskill R Brawling level=12")
    assert '"Feint (Broadsword)" or "Feint (Brawling)"' in yard.refused("train R Feint")
    assert "at 15 for 2 points" in yard.do('buy R "Feint (Broadsword)"')


def test_a_technique_rises_from_its_skill_to_its_limit(yard):
    yard.do('buy R "feint (broadsword)" until=18')
    assert yard.skill("R", "Feint (Broadsword)")["points"] == 5
    assert "at its limit" in yard.refused('buy R "Feint (Broadsword)"')
    assert "is a technique, and R must first know Rapier" in yard.refused('train R "Feint (Rapier)"')


@pytest.mark.parametrize("word", ["technique", "maneuver"])
def test_each_edition_reads_both_words_and_says_its_own(yard, word):
    line = f"define Lunge kind={word} attribute=DX difficulty=hard default=Broadsword-2"
    assert "DX/hard technique" in yard.do(line)
    assert "DX/hard maneuver" in yard.do(f"{line} system=gurps3")


def test_a_built_in_skill_that_nobody_has_can_still_be_defined_in_passing(yard):
    yard.do("skill R Cooking attribute=IQ difficulty=easy points=1")
    assert yard.skill("R", "Cooking")["level"] == 10
    assert "use define" in yard.refused("skill R Broadsword attribute=DX difficulty=easy")
