import pytest
from pytest import approx

from drillyard.campaign.training_terms import METHOD
from drillyard.forecast.forecaster import Forecaster, finish
from drillyard.forecast.planner import plan
from drillyard.systems.fudge.ladder import gain_level
from drillyard.rules.method import Demand, Method, Progress
from drillyard.rules.model import Modifier
from drillyard.systems.registry import METHODS_OF
from drillyard.rules.rolls import DueRoll
from tests.forecast.samples import DRILLER, forecast_of


def ways_for(table, line):
    work = plan(Forecaster(), table.game.view().campaign, table.game.parse(line).given)
    return {way.label: way for way in finish(work).ways}


def test_it_compares_every_teacher_and_marks_the_best(begin):
    ways = ways_for(begin(DRILLER + "add Ann\nadd Cy\nset Bo status=job"), "plan Ann Ropes until=13")
    cells = {label: (way.time, way.cost, way.marks) for label, way in ways.items()}
    # Level 13 takes 16 points, or 320 study points.
    assert cells["study, scholar"] == ("320d", "$8,000", "fastest")
    assert cells["study, master"] == ("320d", "$16,000", "")
    assert cells["study, self"] == ("640d", "$0", "cheapest")
    assert cells["study, Bo"] == ("800d", "$0", "")
    assert "only knows it at 12" in ways["study, tutor"].refusal
    assert "only to the first level" in ways["quick, npc"].refusal
    assert ways["intensive, Bo"].chance == "0%"
    assert not any("Cy" in label for label in ways)


def test_adventures_come_after_the_rest_and_refusals_last(begin):
    table = begin(DRILLER + "add Ann")
    ways = ways_for(table, "plan Ann Ropes")
    groups = [(bool(way.refusal), way.needs_adventure) for way in ways.values()]
    assert groups == sorted(groups)
    assert {label.split(",")[0] for label, way in ways.items() if way.needs_adventure} == {
        "quick",
        "intensive",
    }
    assert ways["intensive, Bo"].odds == approx(56 / 216)  # From 4 to 8 takes a margin of 4 on Teaching 12.
    assert not ways["intensive, Bo"].marks
    text = table.do("plan Ann Ropes")
    assert text.index("fastest") < text.index("Only during an adventure") < text.index("Not allowed")


@pytest.mark.parametrize(
    ("script", "skill"),
    [
        (DRILLER + 'add "Ann Lee"\ntrain "Ann Lee" Oars', "Ropes"),
        ('add "Ann Lee" system=gurps4 status=job', "Sails"),
        ('add "Ann Lee" system=fudge Wits=Good', "Lore"),
        ('add "Ann Lee" system=odnd', '"Sea Lore"'),
    ],
)
def test_each_line_does_what_its_way_says(begin, script, skill):
    table = begin(script)
    ways = ways_for(table, f'plan "Ann Lee" {skill}')
    assert {label.split(",")[0] for label in ways} == set(
        METHODS_OF[table.state.characters["ann lee"].system]
    )
    for way in ways.values():
        if way.refusal:
            assert table.refused(way.line) == way.refusal
        else:
            table.do(way.line)
            assert forecast_of(table, name="Ann Lee").finish == way.forecast.finish
            table.do("undo")


def test_the_chance_is_of_making_both_the_deadline_and_the_budget(begin):
    table = begin("add Ann system=odnd")
    ways = ways_for(table, "plan Ann Ropes by=28 budget=600")
    assert ways["research, spend=200"].odds == approx(1 - 0.8**3)
    assert ways["research, spend=100"].odds == approx(1 - 0.9**4)
    assert ways["paced, pace=week"].odds == approx(4 / 6)
    assert ways["paced, pace=month"].odds == approx(2 / 6)
    assert ways["paced, pace=upfront"].odds == ways["paced, pace=year"].odds == 0
    assert {label: way.marks for label, way in ways.items() if way.marks} == {
        "research, spend=500": "fastest",
        "paced, pace=week": "cheapest",
    }
    assert ways_for(table, "plan Ann Ropes by=14")["research, spend=200"].odds == approx(1 - 0.8**2)


def test_a_training_under_way_is_compared_as_if_stopped(begin):
    table = begin("add Ann money=30\ntrain Ann Ropes teacher=tutor\nadvance")
    (data,) = table.data("plan Ann Ropes")
    assert "stop the present training" in data["title"]
    way = next(way for way in data["ways"] if way["label"] == "study, tutor")
    assert (way["median_days"], way["mean_cost"], way["purse_runs_out"]) == (9, 180, 1)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("plan Ann Ropes until=4", "already has Ropes at 4"),
        ("plan Ann Ropes until=Good", "until"),
        ("plan Ann Rpoes", "Did you mean Ropes?"),
        ("plan Ann Ropes by=0", "by"),
        ("plan Ann Ropes budget=-1", "budget"),
        ("forecast Ann Ropes", "no training in Ropes"),
    ],
)
def test_a_bad_line_is_refused_before_its_reply_is_read(begin, line, why):
    assert why in begin("add Ann").refused(line)


class Vigil(Method):
    """Every third day, a level on 1 or 2 of a six-sided die."""

    name, title, systems, help, shared_keys = "vigil", "Vigil", ("fudge",), "", ("until",)

    def demand(self, lesson):
        return Demand()

    def obstacle(self, lesson):
        return None

    def stride(self, lesson):
        return 3 - lesson.tally("nights")

    def work(self, lesson, days):
        lesson.change_tally("nights", (lesson.tally("nights") + days) % 3)
        roll = DueRoll(self.name, lesson.student.id, lesson.skill.name, "1d6", (Modifier(2, "luck"),))
        return None if lesson.tally("nights") else roll

    def resolve(self, lesson, roll, total):
        if roll.passes(total):
            gain_level(lesson)

    def progress(self, lesson):
        return Progress(lesson.tally("nights"), 3, "nights")


def test_a_new_method_is_planned_and_forecast_unasked(begin, monkeypatch):
    monkeypatch.setitem(METHODS_OF["fudge"], "vigil", Vigil())
    monkeypatch.setattr(METHOD.kind, "choices", (*METHOD.kind.choices, "vigil"))
    way = ways_for(begin("add Ann system=fudge"), "plan Ann Lore")["vigil"]
    assert way.forecast.finish[:2] == [(3, approx(1 / 3)), (6, approx(2 / 9))]
    assert "fastest" in way.marks


def test_a_skill_whose_roll_waits_is_planned_as_if_that_training_were_stopped(table):
    table.do("add Fred dice=table\ntrain Fred Climbing method=quick teacher=npc\nadvance 4")
    assert ways_for(table, "plan Fred Climbing")["study, tutor"].time == "10d"


def test_a_way_that_the_purse_cannot_cover_is_never_the_best(begin):
    ways = ways_for(begin("add Ann money=100"), "plan Ann Ropes")
    tutor = ways["study, tutor"]
    assert (tutor.time, tutor.marks, tutor.is_best) == ("$ ends in 5d", "purse short 100%", False)
    assert next(iter(ways)) == "study, self"
    assert (ways["study, self"].marks, ways["study, self"].is_best) == ("fastest, cheapest", True)
