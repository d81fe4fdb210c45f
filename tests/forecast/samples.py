"""A training by each method, and ways to look at one."""

from drillyard.campaign.model.roles import LOCAL_GM, Actor
from drillyard.forecast import wording
from drillyard.forecast.forecaster import Forecaster, finish
from drillyard.systems.registry import METHODS
from tests.forecast.processes import LORE, ROPES

PLAYER = Actor("Pat", "player")
RULES = (
    ROPES
    + LORE
    + "define Teaching system=fudge attribute=Wits\n"
    + "define Oars attribute=DX difficulty=easy default=DX-2\n"
    + "define Sails system=gurps4 attribute=DX difficulty=average\n"
    + "define Stars system=fudge attribute=Wits\n"
)
DRILLER = "add Bo\nskill Bo Ropes level=14\nskill Bo Teaching level=12\n"

# By method and its first system. The last line starts Ann's training.
BY_METHOD = {
    "gurps3 study": "add Ann\ntrain Ann Ropes teacher=tutor until=9",
    "gurps4 study": "add Ann system=gurps4\ntrain Ann Sails teacher=tutor",
    "gurps4 job": "add Ann system=gurps4 status=job\ntrain Ann Sails method=job",
    "gurps4 bootcamp": "add Ann system=gurps4\ntrain Ann Sails method=bootcamp teacher=tutor",
    "gurps3 quick": "add Ann IQ=12\ntrain Ann Ropes method=quick teacher=npc until=6",
    "gurps3 intensive": DRILLER + "add Ann\ntrain Ann Ropes method=intensive teacher=Bo days=2",
    "fudge check": "add Ann system=fudge\ntrain Ann Lore school=1",
    "fudge task": "add Ann system=fudge\ntrain Ann Lore method=task aid=Good",
    "odnd paced": "add Ann system=odnd\ntrain Ann Ropes pace=week",
    "odnd research": "add Ann system=odnd\ntrain Ann Ropes method=research spend=350",
}
for method in METHODS:  # A new method is tried as it comes, unless it is given better terms above.
    system = method.systems[0]
    skill = {"gurps4": "Sails", "fudge": "Lore"}.get(system, "Ropes")
    start = f"add Ann system={system}\ntrain Ann {skill} method={method.name}"
    BY_METHOD.setdefault(f"{system} {method.name}", start)


def forecast_of(table, skill=None, name="Ann", actor=LOCAL_GM, forecaster=None):
    """Of a character's last training, unless a skill is named."""
    campaign = table.game.view(actor).campaign
    student = campaign.character(name)
    training = campaign.training(student, skill) if skill else campaign.trainings_of(student)[-1]
    return finish((forecaster or Forecaster()).of(campaign, training))


def told(table, forecast, actor=LOCAL_GM):
    return " ".join(wording.sentences(table.game.view(actor).campaign, forecast))
