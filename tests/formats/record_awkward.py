"""Record, with the release of format 1, the campaigns that are hardest to upgrade.

python -m tests.formats.record_awkward PYTHON_OF_THE_RELEASE
"""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from drillyard.campaign.model.roles import LOCAL_GM, Actor
from tests.exchange.files import row, save, sheet
from tests.formats.release import running_release

AWKWARD = Path(__file__).absolute().with_name("awkward_1")
FILES = {
    "sal.csv": "name,skill,level,attempts,inspired,rights,credit\nSal,Lore,Good,2,yes,level 2,1\n",
    "sal-later.csv": "name,skill,attempts,hours_per_point\nSal,Lore,5,100\n",
    "spy.csv": "name,system,skill,level,attribute,difficulty\nSpy,gurps3,Ciphers,12,IQ,hard\n",
}
# A line that starts with a name and a colon is that player's.
SCRIPTS = {
    "fields_of_other_systems": """
        define Lore system=fudge attribute=Wits
        add Sal system=fudge Wits=Good
        import sal.csv
        train Sal Lore until=open
        advance 7
        import sal-later.csv
        advance 7
    """,
    "piled_up_rights": """
        add Ann points=9
        skill Ann Bow level=12
        use Ann Bow rolls=3
        end-session
        use Ann Bow rolls=3
        use Ann Bow rolls=3
        use Ann Bow rolls=3
    """,
    "departed_teacher": """
        add Mate DX=12 IQ=12 dice=table
        skill Mate Spear level=14
        skill Mate Teaching level=14
        add Kit
        add Wren status=adventure dice=table
        train Kit Spear method=intensive teacher=Mate
        advance
        remove Mate
        train Wren Seamanship method=quick
        advance 9 pending=leave
    """,
    "hidden_names": """
        add Ann system=gurps4 player=ann money=50
        add Bea system=gurps4 player=bea money=50
        add Quill system=gurps4 money=50
        set Bea name=Beatrix
        pay Ann Quill 5
        pay Quill Ann 2
        pay Ann Beatrix 1
        import library.skl villain.gcs
        import spy.csv
        define Rowing system=gurps4 attribute=ST difficulty=easy
        skill Quill Rowing level=12
        skill Quill Necromancy attribute=IQ difficulty=hard level=12
        train Quill Smuggling attribute=IQ difficulty=average
        skill Quill Tattooing attribute=DX difficulty=easy level=12
        define Tattooing system=gurps4 attribute=DX difficulty=easy
        train Ann Rowing
        adjust Ann Rowing position=2
        train Beatrix Disguise
        ann: pause Ann Rowing
        bea: pause Beatrix Disguise
        ann: stop Ann Rowing
        train Ann Poisons
        undo
    """,
}


def record(python):
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        skills = row("Poisons", "iq/h", 4, 10), row("Disguise", "iq/a", 2, 10)
        save("villain.gcs", sheet(*skills, name="Villain"))
        save("library.skl", {"version": 5, "rows": [row("Sailing", "iq/a", 1, 0)]})
        with running_release(python) as release:
            for name, script in SCRIPTS.items():
                release.new(Path(name).absolute(), "1")
                for line in script.strip().splitlines():
                    player, _, command = line.strip().rpartition(": ")
                    answer = release.answer(command, Actor(player, "player") if player else LOCAL_GM)
                    assert "refused" not in answer, (command, answer)
                shutil.copytree(name, AWKWARD / name, ignore=shutil.ignore_patterns(".lock", "backups"))


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
