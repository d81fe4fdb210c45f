"""The roster, and the selected character's sheet."""

from collections.abc import Iterator

from rich.style import Style

from drillyard.app.context import ScreenContext
from drillyard.app.pages.page import Selection
from drillyard.app.pages.people import PeoplePage
from drillyard.app.styled_text import BOLD, DIM, Line, beside, block, paragraph
from drillyard.app.table import Column, Table, cells, heading, plain, widths
from drillyard.base.text import fold
from drillyard.views.log import EventRow
from drillyard.views.roster import CharacterRow, SubjectRow, level_text

PEOPLE = (Column(" Name", 12, 28), Column("Status", 10))
SKILLS = (Column("Skill", 17, 30), Column("Level", 9), Column("Notes", 25, 70))
SKILL_ROWS = 5  # The sheet's heading gives way before fewer than these are shown.


class RosterPage(PeoplePage):
    title, scopes = "Roster", ("roster", "sheet")
    own_keys = (("Tab", "Skills"), ("Space", "Mark"), ("*", "Mark all but NPCs"))

    def __init__(self, context: ScreenContext) -> None:
        super().__init__(context)
        self.skills = Table()
        self.marked: set[str] = set()
        self._sheets: dict[str, list[SubjectRow]] = {}

    def refresh(self) -> None:
        super().refresh()
        self._sheets = {}

    @property
    def scope(self) -> str:
        return "sheet" if self.inside else "roster"

    @property
    def moves(self) -> tuple[tuple[str, str], ...]:
        return (("Tab", "Back"),) if self.inside else self.own_keys

    def _sheet(self) -> list[SubjectRow]:
        if self.selected and self.selected.id not in self._sheets:
            self._sheets = {self.selected.id: self.context.session.view.roster.subjects(self.selected.id)}
        sheet = self._sheets[self.selected.id] if self.selected else []
        self.skills.resize(len(sheet))
        return sheet

    def _skill(self) -> SubjectRow | None:
        sheet = self._sheet()
        return sheet[self.skills.cursor] if sheet and self.inside else None

    def move_inside(self, key: str) -> bool:
        self._sheet()  # A key typed ahead comes before the drawing that would count the skills.
        return self.skills.move(key)

    def follow(self, event: EventRow) -> None:
        super().follow(event)
        if self.selected and (key := fold(event.subject or "")) in self.selected.subject_keys:
            self.skills.cursor = sorted(self.selected.subject_keys).index(key)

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
        return super().selection()._replace(skill=skill.name if skill else "", party=party, on_sheet=True)

    def explain(self) -> Iterator[str]:
        view = self.context.session.view
        if self.selected and (skill := self._skill()):
            yield f"{skill.name}: {view.roster.definition(self.selected.id, skill.key) or 'trained or not'}."
            yield from filter(None, ["; ".join(skill.remarks).capitalize()])
            if skill.training_id:
                training = view.queue.row(skill.training_id)
                yield f"{training.method_title}. {training.method_help}"

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.selected:
            advice = (
                "Press a to add a character, or I to import sheets."
                if self.context.session.actor.is_gm
                else ""
            )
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

    def _draw_sheet(self, character: CharacterRow, width: int, height: int) -> list[Line]:
        view, sheet, sizes = self.context.session.view, self._sheet(), widths(SKILLS, width)
        above = view.roster.heading(character.id)
        lines = paragraph(f"{character.name}: {', '.join(above.facts)}", width, BOLD)
        for text, style in ((above.attributes_text, Style()), (character.background, DIM)):
            lines += paragraph(text, width, style)[:2] if text else []
        lines = [*lines[: max(1, height - SKILL_ROWS - 1)], heading(SKILLS, sizes)]
        if not sheet:
            return block(
                [*lines, [(" None yet. Press s to enter one, or n to start learning one.", DIM)]], height
            )

        def row(index: int) -> list[tuple[str, Style]]:
            skill = sheet[index]
            notes = list(skill.remarks)
            if skill.training_id:
                state = view.queue.summary(skill.training_id).state
                notes.append("training" if state == "active" else f"training, {state}")
            has_room = sizes[-1] > SKILLS[-1].most // 2
            if has_room and (definition := view.roster.definition(character.id, skill.key)):
                notes.append(definition)
            return plain(cells([skill.name, level_text(skill.level), "; ".join(notes)], sizes))

        return lines + self.skills.draw(row, width, height - len(lines), focused=self.inside or None)
