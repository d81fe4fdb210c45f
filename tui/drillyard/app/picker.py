"""The first screen: open a campaign, make a new one, or try the demo."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from rich.style import Style

from drillyard.app.ink import BAD, BOLD, DIM, Line, block, key_hints, paragraph
from drillyard.app.layers.form import FormLayer
from drillyard.app.stage import Root, Stage
from drillyard.app.table import Table, cells, plain
from drillyard.campaign import language
from drillyard.campaign.language import Command
from drillyard.play import founding
from drillyard.session.forms import Form
from drillyard.session.open_campaign import OpenCampaign
from drillyard.base.parameters import positional
from drillyard.base.value_types import NAME
from drillyard.saves.folder import Folder
from drillyard.saves.locations import campaigns, locate, saves_folder
from drillyard.saves.storage import NewerSave

CAMPAIGN = positional("NAME", NAME, "What the campaign is called.")
NEW = replace(founding.new, names=(CAMPAIGN,))
NAME_WIDTH = 28
ACTIONS = (("New campaign…", ""), ("New demo", "A ship's company, with every method under way"))


class Picker(Root):
    def __init__(self, stage: Stage, verbs: Mapping[str, Command], play: Callable[[OpenCampaign], None]) -> None:
        self.stage, self.verbs, self.play = stage, verbs, play
        self.folders = campaigns()
        self.table = Table()
        self.table.resize(len(self.folders) + len(ACTIONS))
        self.table.cursor = 0 if self.folders else 1
        self.error = ""
        self.damaged: OpenCampaign | None = None

    async def press(self, key: str) -> None:
        damaged, self.damaged, self.error = self.damaged, None, ""
        action = self.table.cursor - len(self.folders)
        if key in ("q", "escape"):
            self.stage.quit()
        elif key == "n" or (key == "enter" and action == 0):
            self.stage.open(FormLayer(self.stage, None, Form(NEW, {}, None), self._create))
        elif key == "d" or (key == "enter" and action == 1):
            self._open(founding.demo(_unused_demo_path(), self.verbs))
        elif key == "enter":
            self._open(OpenCampaign.open(self.folders[self.table.cursor].path, self.verbs))
        elif key == "r" and damaged:
            damaged.execute("restore")
            self._open(damaged)
        else:
            self.table.move(key)

    async def _create(self, line: language.Line) -> None:
        path = locate(line.given[CAMPAIGN])
        founding.new.run(path, line.given)
        self._open(OpenCampaign.open(path, self.verbs))

    def _open(self, game: OpenCampaign) -> None:
        if game.damage:
            self.damaged = None if isinstance(game.damage, NewerSave) else game
            raise game.damage
        self.play(game)

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    def header(self, width: int) -> list[Line]:
        return [[(" Drillyard", BOLD), ("  Training and downtime for tabletop RPGs", DIM)], ()]

    def draw(self, width: int, height: int) -> list[Line]:
        def row(index: int) -> list[tuple[str, Style]]:
            texts = (
                _summary(self.folders[index])
                if index < len(self.folders)
                else ACTIONS[index - len(self.folders)]
            )
            return plain(cells(texts, [NAME_WIDTH, width - NAME_WIDTH - 2]))

        note = paragraph(self.error or self._whereabouts(), width, BAD if self.error else DIM)
        return block([*self.table.draw(row, width, height - len(note)), *note], height)

    def _whereabouts(self) -> str:
        if self.table.cursor < len(self.folders):
            return f"Kept in {self.folders[self.table.cursor].path}"
        return f"New campaigns are kept in {saves_folder()}"

    def footer(self, width: int) -> Line:
        repair = [("r", "Restore the latest backup")] if self.damaged else []
        return key_hints(
            [*repair, ("Enter", "Open"), ("↑↓", "Choose"), ("n", "New"), ("d", "Demo"), ("q", "Quit")], width
        )


def _unused_demo_path() -> Path:
    """A demo that has been played is listed like any campaign, so this one starts afresh."""
    numbered = (f"{founding.DEMO_NAME}-{number}" for number in itertools.count(2))
    paths = map(locate, itertools.chain([founding.DEMO_NAME], numbered))
    return next(path for path in paths if not path.exists())


def _summary(folder: Folder) -> tuple[str, str]:
    if not (stamp := folder.stamp()):
        return folder.path.name, "damaged"
    *_, nanoseconds = stamp
    return folder.path.name, f"last played {datetime.fromtimestamp(nanoseconds / 1e9):%Y-%m-%d %H:%M}"
