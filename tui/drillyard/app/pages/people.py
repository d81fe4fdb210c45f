"""What the roster and the ledger share: a list of characters, and a second pane about the selected one."""

from abc import abstractmethod

from drillyard.app.pages.page import Page, Selection
from drillyard.app.seat import Seat
from drillyard.app.table import Table
from drillyard.campaign.history.records import Event
from drillyard.rules.model import Character


class PeoplePage(Page):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.table = Table()
        self.people: list[Character] = []
        self.inside = False  # The keys go to the second pane.

    @property
    def selected(self) -> Character | None:
        return self.people[self.table.cursor] if self.people else None

    def refresh(self) -> None:
        before, self.people = self.selected, self.seat.view.campaign.roster()
        if self.words:
            self.people = [
                c for c in self.people if self.admits(c.name, c.player, c.status, c.system, *c.skills)
            ]
        self.table.resize(len(self.people))
        self._select(before.id if before else None)
        self.inside &= bool(self.people)

    def _select(self, character_id: str | None) -> None:
        self.table.find((each.id for each in self.people), character_id)

    def follow(self, event: Event) -> None:
        self._select(event.character)

    @abstractmethod
    def move_inside(self, key: str) -> bool: ...

    async def press(self, key: str) -> bool:
        if key in ("tab", "shift+tab", "left", "right", "h", "l") or (key == "escape" and self.inside):
            toggled = not self.inside if key.endswith("tab") else key in ("right", "l")
            self.inside = toggled and bool(self.people)
            return True
        return self.move_inside(key) if self.inside else self.table.move(key)

    def selection(self) -> Selection:
        return Selection(self.selected.name) if self.selected else Selection()
