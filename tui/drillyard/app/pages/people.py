"""What the roster and the ledger share: a list of characters, and a second pane about the selected one."""

from abc import abstractmethod

from drillyard.app.context import ScreenContext
from drillyard.app.pages.page import Page, Selection
from drillyard.app.table import Table
from drillyard.views.log import EventRow
from drillyard.views.roster import CharacterRow


class PeoplePage(Page):
    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.table = Table()
        self.people: list[CharacterRow] = []
        self.inside = False  # The keys go to the second pane.

    @property
    def selected(self) -> CharacterRow | None:
        return self.people[self.table.cursor] if self.people else None

    def refresh(self) -> None:
        before, self.people = self.selected, self.context.session.view.roster.rows()
        if self.words:
            self.people = [
                c for c in self.people if self.admits(c.name, c.player, c.status, c.system, *c.subject_keys)
            ]
        self.table.resize(len(self.people))
        self._select(before.id if before else None)
        self.inside &= bool(self.people)

    def _select(self, character_id: str | None) -> None:
        self.table.find((each.id for each in self.people), character_id)

    def follow(self, event: EventRow) -> None:
        self._select(event.character_id)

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
