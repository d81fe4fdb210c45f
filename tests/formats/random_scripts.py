"""Random play, widened with all that a save has to carry from one release to the next."""

from pathlib import Path

from drillyard.campaign.model.roles import LOCAL_GM, Actor
from tests.exchange.files import calendar, fencer, row, save, sheet
from tests.support.strategies import OPENING, Move, random_play

PLAYER = Actor("pat", "player")
ROSTER = """name,system,skill,level,attribute,difficulty,money
Rex,gurps3,Juggling,12,DX,easy,80
,,Cooking,11,,,
Sal,fudge,Lore,Good,,,5
"""
PLAYERS = ("set Ann player=pat", "set Ed player=pat")
BY_THE_GM = (
    "calendar gregorian today=1622-03-29", "calendar none", "import calendar.json",
    "import ada.gcs", "import ada-later.gcs", "import villain.gcs", "import roster.csv",
    "train Ada Feint hours=2", "train Cy Shortsword teacher=Ada", "train Di Poisons", "train Bo Juggling",
    "set Ada player=pat", "set Cy player=pat", "set Bo player=pat", "set Hal player=pat",
    "set Ann player=sam",
    "skill Bo Whittling attribute=DX difficulty=easy level=11", "train Ann Whittling",
    "train Flo Riddles attribute=Wits", "train Ed Riddles", "train Hal Brewing", "forget Bo Whittling",
    "define Whittling attribute=DX difficulty=easy", "define Riddles system=fudge attribute=Wits",
    "define Shield attribute=IQ difficulty=hard", "define Sling system=odnd",
    "set Mate name=Bosun", "set Bosun name=Mate", "add Mate money=5", "remove Mate", "set Mate dice=table",
    "pay Ann Mate 5", "pay Mate Ann 2", "pay Ed Ann 1.5", "award Ann points=-1 why=Cowardice",
    "award Cy money=12 why=Loot", "note The cook is a spy. secret=yes", "note Fair winds", "roll 3d6 rolls=9",
    "use Ann Shield rolls=3", "use Ann Shield rolls=4", "skill Ann Shield level=12", "end-session",
    "undo", "undo", "undo 3", "undo 2", "redo", "redo", "approve", "approve", "decline",
)  # fmt: skip
BY_A_PLAYER = ("train Ann Cooking", "stop Ann Bow", "pay Ann Ed 3", "train Ed Lore hours=2", "pause Ed Lore")


def write_files():
    """Those that the scripts import, in the present folder."""
    save("calendar.json", calendar())
    save("ada.gcs", fencer())
    save("ada-later.gcs", fencer(shortsword=(12, 15)))
    save("villain.gcs", sheet(row("Poisons", "iq/h", 4, 10), name="Villain"))
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")


def random_script(random):
    """Each move with who makes it."""
    script = [(Move(line), LOCAL_GM) for line in (*OPENING.strip().splitlines(), *PLAYERS)]
    for move in random_play(random):
        script.append((move, LOCAL_GM))
        if random.random() < 0.6:
            script.append((Move(random.choice(BY_THE_GM)), LOCAL_GM))
        if random.random() < 0.08:
            script.append((Move(random.choice(BY_A_PLAYER)), PLAYER))
    return script
