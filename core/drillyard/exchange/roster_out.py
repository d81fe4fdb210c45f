"""The roster as rows of a spreadsheet."""

from collections.abc import Iterator

from drillyard.views.campaign_view import CampaignView
from drillyard.exchange import roster_layout as layout
from drillyard.systems.gurps.levels import ATTRIBUTES, standing
from drillyard.rules.learner import Learner
from drillyard.rules.model import Character, Definition
from drillyard.systems.registry import SYSTEMS
from drillyard.base.text import fold

Cells = dict[str, object]


def roster_rows(view: CampaignView) -> Iterator[list[object]]:
    """Columns that nobody uses are left out."""
    rows, needed = [], set()
    for character in view.campaign.roster():
        rows.append(_character_cells(view, character))
        rows += map(_skill_cells, view.sheet(character))
        needed |= {
            f"{character.system}/{key}" for key, skill in character.skills.items() if not skill.definition
        }
    for key, definition in sorted(view.book.state.definitions.items()):
        if key in needed or not definition.imported:
            cells: Cells = {"system": definition.system, "skill": definition.name}
            if definition.hidden_by:
                cells[layout.HIDDEN.name] = True
            rows.append(cells | _definition_cells(definition))
    used = {column for row in rows for column, value in row.items() if value not in (None, "")}
    columns = [column for column in layout.COLUMNS if column in used or column in layout.FIRST_COLUMNS]
    columns += sorted(used - set(columns))
    yield list(columns)
    yield from ([row.get(column) for column in columns] for row in rows)


def _character_cells(view: CampaignView, character: Character) -> Cells:
    cells: Cells = {"name": character.name, "system": character.system}
    for name, level in character.attributes.items():
        standard = name in ATTRIBUTES.get(character.system, ())
        cells[name if standard else layout.OTHER_ATTRIBUTE + name] = level
    blank = Character("", "", character.system)
    for column in layout.CHARACTER_COLUMNS:
        field = "points" if column == layout.UNSPENT else column
        if getattr(character, field, None) != getattr(blank, field, None):
            cells[column] = getattr(character, field)
    if character.status_ends:
        cells |= {"status": character.status, "for": character.status_ends - view.day}
    if character.wounds_end:
        cells["wounded_for"] = character.wounds_end - view.day
    return cells


def _skill_cells(learner: Learner) -> Cells:
    skill, drill = learner.skill, learner.drill
    cells: Cells = {"name": learner.student.name, "skill": skill.name, "level": learner.level}
    for param in learner.system.skill_keys:
        if param.name != "level":
            cells[param.name] = getattr(skill, param.name) or None
    if learner.system.name in ATTRIBUTES and not skill.points and learner.level != standing(learner).default:
        cells["points"] = 0  # A level alone would be given the points that it takes.
    for param in layout.SKILL_STATE:
        if value := getattr(skill, param.name):
            cells[param.name] = param.kind.show(value)
    if drill and drill.skill == fold(skill.name):
        cells[layout.DRILLED.name] = drill.level
    return cells | (_definition_cells(skill.definition) if skill.definition else {})


def _definition_cells(definition: Definition) -> Cells:
    cells: Cells = {}
    for param in SYSTEMS[definition.system].definition_keys:
        if param.name == "default":
            cells["default"] = (
                ", ".join(f"{_grouped(d.source)}{d.penalty:+}" for d in definition.defaults) or "none"
            )
        else:
            cells[param.name] = getattr(definition, param.name)
    rules = {param.name: getattr(definition, param.name) for param in layout.SHEET_RULES}
    return cells | {name: value for name, value in rules.items() if value is not False}


def _grouped(name: str) -> str:
    return (
        '"' + name.replace('"', '""') + '"'
        if any(sign in name for sign in ',;"') or name.count("(") != name.count(")")
        else name
    )
