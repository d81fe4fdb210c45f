"""The roster, and the selected character's sheet."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.ink import BOLD, DIM, Line, beside, block, paragraph
from drillyard.app.pages.page import Selection
from drillyard.app.pages.people import PeoplePage
from drillyard.app.seat import Seat
from drillyard.app.table import Column, Table, cells, heading, plain, widths
from drillyard.campaign.history.records import Event
from drillyard.campaign.reports import attributes_of, facts_of, level_text
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character
from drillyard.base.text import fold

PEOPLE = (Column(" Name", 12, 28), Column("Status", 10))
SKILLS = (Column("Skill", 17, 30), Column("Level", 9), Column("Notes", 25, 70))
SKILL_ROWS = 5  # The sheet's heading gives way before fewer than these are shown.


class RosterPage(PeoplePage):
    title, scopes = "Roster", ("roster", "sheet")
    own_keys = (("Tab", "Skills"), ("Space", "Mark"), ("*", "Mark all but NPCs"))

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self.skills = Table()
        self.marked: set[str] = set()

    @property
    def scope(self) -> str:
        return "sheet" if self.inside else "roster"

    @property
    def moves(self) -> tuple[tuple[str, str], ...]:
        return (("Tab", "Back"),) if self.inside else self.own_keys

    def _sheet(self) -> list[Learner]:
        sheet = self.seat.view.sheet(self.selected) if self.selected else []
        self.skills.resize(len(sheet))
        return sheet

    def _skill(self) -> Learner | None:
        sheet = self._sheet()
        return sheet[self.skills.cursor] if sheet and self.inside else None

    def move_inside(self, key: str) -> bool:
        self._sheet()  # A key typed ahead comes before the drawing that would count the skills.
        return self.skills.move(key)

    def follow(self, event: Event) -> None:
        super().follow(event)
        if self.selected and (key := fold(event.skill or "")) in self.selected.skills:
            self.skills.cursor = sorted(self.selected.skills).index(key)

    async def press(self, key: str) -> bool:
        if key == " " and self.selected:
            self.marked ^= {self.selected.id}
            self.table.move("down")
        elif key == "*":
            party = {character.id for character in self.people if not character.npc}
            self.marked = set() if self.marked == party else party
        elif key == "escape" and self.marked and not self.inside:
            self.marked = set()
        else:
            return await super().press(key)
        return True

    def selection(self) -> Selection:
        skill, party = self._skill(), tuple(c.name for c in self.people if c.id in self.marked)
        return (
            super().selection()._replace(skill=skill.skill.name if skill else "", party=party, on_sheet=True)
        )

    def explain(self) -> Iterator[str]:
        if learner := self._skill():
            yield f"{learner.skill.name}: {learner.system.describe(learner.definition) or 'trained or not'}."
            yield from filter(None, ["; ".join(learner.system.remarks(learner)).capitalize()])
            if training := self.seat.view.campaign.training_in(learner.student, learner.skill.name):
                method = self.seat.view.campaign.lesson(training).method
                yield f"{method.title}. {method.help}"

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.selected:
            advice = "Press a to add a character, or I to import sheets." if self.seat.actor.is_gm else ""
            return self.empty(f"Nobody is on the roster yet. {advice}", width, height)
        left = min(40, max(24, width // 4))
        sizes = widths(PEOPLE, left)

        def row(index: int) -> list[tuple[str, Style]]:
            character = self.people[index]
            name = f"{'✓' if character.id in self.marked else ' '}{character.name}"
            status = f"{character.status}!" if character.wounded else character.status
            return plain(cells([name, status], sizes), character.npc)

        people = [heading(PEOPLE, sizes), *self.table.draw(row, left, height - 1, focused=not self.inside)]
        return beside(people, left, self._draw_sheet(self.selected, width - left - 1, height))

    def _draw_sheet(self, character: Character, width: int, height: int) -> list[Line]:
        view, sheet, sizes = self.seat.view, self._sheet(), widths(SKILLS, width)
        lines = paragraph(f"{character.name}: {', '.join(facts_of(view, character))}", width, BOLD)
        for text, style in ((attributes_of(view, character), Style()), (character.background, DIM)):
            lines += paragraph(text, width, style)[:2] if text else []
        lines = [*lines[: max(1, height - SKILL_ROWS - 1)], heading(SKILLS, sizes)]
        if not sheet:
            return block(
                [*lines, [(" None yet. Press s to enter one, or n to start learning one.", DIM)]], height
            )

        def row(index: int) -> list[tuple[str, Style]]:
            learner = sheet[index]
            notes = list(learner.system.remarks(learner))
            if training := view.campaign.training_in(character, learner.skill.name):
                notes.append(f"training, {view.state_of(training)[0]}".removesuffix(", active"))
            if sizes[-1] > SKILLS[-1].most // 2 and (
                definition := learner.system.describe(learner.definition)
            ):
                notes.append(definition)
            level = level_text(learner.system.level_in_play(learner))
            return plain(cells([learner.skill.name, level, "; ".join(notes)], sizes))

        return lines + self.skills.draw(row, width, height - len(lines), focused=self.inside or None)
