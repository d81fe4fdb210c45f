"""The first screen: open a campaign, make a new one, or try the demo."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from rich.style import Style

from drillyard.app.dialogs.form import FormDialog
from drillyard.app.screen_stack import BaseScreen, ScreenStack
from drillyard.app.styled_text import BAD, BOLD, DIM, Line, block, key_hints, paragraph
from drillyard.app.table import Table, cells, plain
from drillyard.base.parameters import positional
from drillyard.base.value_types import NAME
from drillyard.commands.declaration import Command, Invocation
from drillyard.saves.locations import KnownCampaign, campaigns, locate, saves_folder
from drillyard.saves.storage import NewerSave
from drillyard.session import create
from drillyard.session.forms import Form
from drillyard.session.open_campaign import OpenCampaign

CAMPAIGN = positional("NAME", NAME, "What the campaign is called.")
NEW = replace(create.NEW, names=(CAMPAIGN,))
NAME_WIDTH = 28
ACTIONS = (("New campaign…", ""), ("New demo", "A ship's company, with every method under way"))


class Picker(BaseScreen):
    def __init__(
        self, stack: ScreenStack, verbs: Mapping[str, Command], play: Callable[[OpenCampaign], None]
    ) -> None:
        self.stack, self.verbs, self.play = stack, verbs, play
        self.known = campaigns()
        self.table = Table()
        self.table.resize(len(self.known) + len(ACTIONS))
        self.table.cursor = 0 if self.known else 1
        self.error = ""
        self.damaged: OpenCampaign | None = None

    async def press(self, key: str) -> None:
        damaged, self.damaged, self.error = self.damaged, None, ""
        action = self.table.cursor - len(self.known)
        if key in ("q", "escape"):
            self.stack.quit()
        elif key == "n" or (key == "enter" and action == 0):
            self.stack.open(FormDialog(self.stack, None, Form(NEW, {}), self._create))
        elif key == "d" or (key == "enter" and action == 1):
            self._open(create.open_demo(_unused_demo_path(), self.verbs))
        elif key == "enter":
            self._open(OpenCampaign.open(self.known[self.table.cursor].path, self.verbs))
        elif key == "r" and damaged:
            damaged.execute("restore")
            self._open(damaged)
        else:
            self.table.move(key)

    async def _create(self, line: Invocation) -> None:
        path = locate(line.arguments[CAMPAIGN])
        create.create_campaign(path, line.arguments)
        self._open(OpenCampaign.open(path, self.verbs))

    def _open(self, campaign: OpenCampaign) -> None:
        if campaign.damage:
            self.damaged = None if isinstance(campaign.damage, NewerSave) else campaign
            raise campaign.damage
        self.play(campaign)

    def refuse(self, message: str) -> bool:
        self.error = message
        return True

    def header(self, width: int) -> list[Line]:
        return [[(" Drillyard", BOLD), ("  Training and downtime for tabletop RPGs", DIM)], ()]

    def draw(self, width: int, height: int) -> list[Line]:
        def row(index: int) -> list[tuple[str, Style]]:
            texts = (
                _summary(self.known[index]) if index < len(self.known) else ACTIONS[index - len(self.known)]
            )
            return plain(cells(texts, [NAME_WIDTH, width - NAME_WIDTH - 2]))

        note = paragraph(self.error or self._whereabouts(), width, BAD if self.error else DIM)
        return block([*self.table.draw(row, width, height - len(note)), *note], height)

    def _whereabouts(self) -> str:
        if self.table.cursor < len(self.known):
            return f"Kept in {self.known[self.table.cursor].path}"
        return f"New campaigns are kept in {saves_folder()}"

    def footer(self, width: int) -> Line:
        repair = [("r", "Restore the latest backup")] if self.damaged else []
        return key_hints(
            [*repair, ("Enter", "Open"), ("↑↓", "Choose"), ("n", "New"), ("d", "Demo"), ("q", "Quit")], width
        )


def _unused_demo_path() -> Path:
    """A demo that has been played is listed like any campaign, so this one starts afresh."""
    numbered = (f"{create.DEMO_NAME}-{number}" for number in itertools.count(2))
    paths = map(locate, itertools.chain([create.DEMO_NAME], numbered))
    return next(path for path in paths if not path.exists())


def _summary(known: KnownCampaign) -> tuple[str, str]:
    if known.last_played is None:
        return known.name, "damaged"
    return known.name, f"last played {known.last_played:%Y-%m-%d %H:%M}"
