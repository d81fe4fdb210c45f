"""Each screen as text. After a change that is meant, run with DRILLYARD_SNAPSHOTS=write and read the diff."""

import os
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support.screen import opened

AWKWARD_NAMES = """
    add "Maximiliana von Hohenzollern-Sigmaringen" DX=12 money=1250.5 player=Zoë
    add "Éowyn Ångström" system=fudge Wits=Good dice=table
    add 山田太郎 system=odnd money=500
    add [/b] IQ=12 background="[bold red]Not markup[/]"
    define "[link=x]Lore" system=fudge attribute=Wits
    skill [/b] Climbing level=13
    train "Maximiliana von Hohenzollern-Sigmaringen" Climbing method=quick teacher=[/b]
    train "Maximiliana von Hohenzollern-Sigmaringen" "Two-Handed Axe/Mace" teacher=master
    train "Éowyn Ångström" "[link=x]Lore" teacher=Great
    train 山田太郎 剣術 pace=month
    train [/b] Law
    train [/b] Bow
    advance 4 rolls=5
    advance 3
"""
SCREENS = {
    "roster": "1",
    "sheet": "1jjj\t",
    "queue": "2",
    "log": "3",
    "ledger": "4",
    "rules": "5",
    "history": "6",
    "help": "2?",
    "add": "1a",
    "train": "1nstealth\t",
    "planner": "1Pstealth\n",
    "prompt": ":train ",
    "digest": "r0\nD3w\t\tnone\tleave\n",
}


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
async def test_screens_look_as_recorded(table, size):
    table.do(AWKWARD_NAMES)
    pictures = []
    async with opened(table, size) as screen:
        for name, keys in SCREENS.items():
            await screen.type(keys)
            assert all(
                cell_len(screen.app.line_widget.render_line(y).text) == size[0] for y in range(size[1])
            )
            assert "Day " in screen.lines[0]
            pictures.append(f"=== {name}\n{screen.text}\n")
            await screen.type("\x1b\x1b")
            await screen.press("home")
    recorded = Path(__file__).with_name("snapshots") / f"{size[0]}x{size[1]}.txt"
    if os.environ.get("DRILLYARD_SNAPSHOTS") == "write":
        recorded.write_text("".join(pictures), encoding="utf-8")
    assert "".join(pictures) == recorded.read_text(encoding="utf-8")
