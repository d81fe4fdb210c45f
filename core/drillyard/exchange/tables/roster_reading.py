"""Reading a table as a roster: finding its columns, and sorting its rows by character."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from drillyard.base.errors import Refusal, suggestion
from drillyard.base.text import fold
from drillyard.base.value_types import NAME
from drillyard.campaign.lookup import CampaignLookup
from drillyard.commands.parameters import system_choice
from drillyard.exchange.file_faults import FileFault
from drillyard.exchange.tables import roster_columns
from drillyard.exchange.tables.cells import Cells
from drillyard.exchange.tables.csv_files import Grid, Line, read_grid
from drillyard.exchange.tables.number_formats import as_typed, has_decimal_commas

KNOWN_COLUMNS = set(map(fold, roster_columns.ALL_COLUMNS))
COLUMNS_ABOUT_A_SKILL = {*roster_columns.SKILL_COLUMNS, *roster_columns.DEFINITION_COLUMNS}
SYNONYMS = {"character": "name", "character_name": "name", "skill_name": "skill", "defaults": "default"}
ATTRIBUTE_HEADING = re.compile(r"attribute[ _:]+(?P<name>.+)")
TOTALS = ("total", "totals", "grand total", "sum")
EMPTY_MARKS = ("-", "–", "—", "n/a", "#n/a")
LONGEST_QUOTED = 40

Tell = Callable[[str], None]


class Roster(NamedTuple):
    """A roster's rows, still as text."""

    characters: list[list[Cells]]  # All the rows of each.
    definitions: list[Cells]  # The rows that belong to no character.


def read_roster(text: str, source: str, tell: Tell) -> Roster:
    """`tell` is given a sentence for each thing that is passed over."""
    grid = read_grid(text, _is_header)
    if not grid:
        raise Refusal(
            "this is no sheet, library or calendar, and lacks a roster's header row, with the columns "
            "name, system, skill and level. See the layout that export roster writes."
        )
    columns = _columns(grid.header, source, tell)
    rows = [_cells(line, columns, grid) for line in grid.lines]
    rows = list(_without_footers([row for row in rows if row.texts], source, tell))
    _unformat_numbers(rows, grid.separator)
    return _sorted_by_character(rows)


def system_on(lookup: CampaignLookup, row: Cells) -> str | None:
    """The system that a row names, by its name or by its title."""
    text = row.texts.get("system")
    if not text:
        return None
    for system in lookup.ruleset.systems.values():
        if fold(text) == fold(system.title):
            return system.name
    return system_choice(lookup).read(text)


def _column_headed(heading: str) -> str:
    if attribute := ATTRIBUTE_HEADING.fullmatch(fold(heading)):
        return roster_columns.OTHER_ATTRIBUTE + attribute["name"]
    key = re.sub("[ -]", "_", fold(heading).strip(":* "))
    return SYNONYMS.get(key, key)


def _is_header(cells: Sequence[str]) -> bool:
    # A quick test comes first, since each line of a title is tried with each separator.
    if not any("name" in cell.casefold() or "character" in cell.casefold() for cell in cells):
        return False
    columns = set(map(_column_headed, cells))
    return "name" in columns and len(columns & KNOWN_COLUMNS) > 1


def _columns(header: Line, source: str, tell: Tell) -> list[str]:
    """A column that is passed over has no name."""
    columns: list[str] = []
    for heading in header.cells:
        column = _column_headed(heading)
        if column and column in columns:
            raise FileFault(f"line {header.number}", f"there are two columns called {heading}.")
        is_known = column in KNOWN_COLUMNS or column.startswith(roster_columns.OTHER_ATTRIBUTE)
        columns.append(column if is_known else "")
        if heading and not is_known:
            otherwise = "An attribute's column is headed: attribute NAME."
            advice = suggestion(column[:LONGEST_QUOTED], roster_columns.ALL_COLUMNS, otherwise)
            tell(f"{source}: the column {heading[:LONGEST_QUOTED]} is passed over.{advice}")
    return columns


def _cells(line: Line, columns: list[str], grid: Grid) -> Cells:
    if any(line.cells[len(columns) :]):
        cause = f'it has more cells than the header. Put quotes around any with a "{grid.separator}".'
        raise FileFault(f"line {line.number}", cause)
    by_column = zip(columns, line.cells, strict=False)
    texts = {column: cell for column, cell in by_column if column and not _is_empty(column, cell)}
    return Cells(line.number, texts)


def _is_empty(column: str, cell: str) -> bool:
    return not cell or (column not in roster_columns.TEXT_COLUMNS and fold(cell) in EMPTY_MARKS)


def _without_footers(rows: list[Cells], source: str, tell: Tell) -> Iterator[Cells]:
    """Totals and remarks under the table would otherwise join the roster."""
    last_certain = max((row.line for row in rows if "system" in row.texts or row.has_skill), default=0)
    for row in rows:
        name = row.texts.get("name", "")
        is_total = fold(name).rstrip(":") in TOTALS
        is_remark = bool(last_certain) and row.texts.keys() == {"name"}
        if row.line > last_certain and (is_total or is_remark):
            quoted = name[:LONGEST_QUOTED]
            tell(f'{source}, line {row.line}: "{quoted}" is passed over. A character needs a system.')
        else:
            yield row


def _unformat_numbers(rows: list[Cells], separator: str) -> None:
    """All of a file's numbers together tell what a comma means in it."""
    cells = [(row, column) for row in rows for column in roster_columns.NUMBER_COLUMNS & row.texts.keys()]
    decimal_commas = has_decimal_commas([row.texts[column] for row, column in cells], separator)
    for row, column in cells:
        row.texts[column] = as_typed(row.texts[column], decimal_commas=decimal_commas)


def _sorted_by_character(rows: list[Cells]) -> Roster:
    """A skill without a name beside it belongs to the character above."""
    characters: dict[str, list[Cells]] = {}
    definitions = []
    current = ""
    for row in rows:
        with row.blamed():
            about_a_skill = row.texts.keys() & COLUMNS_ABOUT_A_SKILL
            if about_a_skill and not row.has_skill:
                raise _names_no_skill(about_a_skill)
            if "name" in row.texts:
                current = fold(NAME.parse(row.texts["name"]))
            elif about_a_skill and about_a_skill.isdisjoint(roster_columns.SKILL_COLUMNS):
                definitions.append(row)
                continue
            elif not current or not row.has_skill:
                raise Refusal("the character's name is missing.")
            characters.setdefault(current, []).append(row)
    return Roster(list(characters.values()), definitions)


def _names_no_skill(columns: set[str]) -> Refusal:
    advice = ""
    if "points" in columns:
        advice = f" A character's own points go under {roster_columns.UNSPENT_POINTS}."
    return Refusal(f"it gives {min(columns)}, but names no skill.{advice}")
