"""Reading a roster's cells by column, and the definitions among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, cast

from msgspec.structs import replace

from drillyard.campaign.draft import Draft
from drillyard.base.stopping import stop_if_asked
from drillyard.exchange import roster_layout as layout
from drillyard.exchange.documents import Misread
from drillyard.exchange.names import attribute_name
from drillyard.exchange.sheet import SYSTEM
from drillyard.exchange.spreadsheet import Grid, as_typed, has_decimal_commas, read_grid
from drillyard.base.errors import Refusal, suggestion
from drillyard.systems.gurps import definitions
from drillyard.systems.gurps.levels import ATTRIBUTES
from drillyard.rules.model import Default, Definition
from drillyard.base.parameters import Arguments
from drillyard.rules.system import System
from drillyard.base.value_types import LEVEL, NAME
from drillyard.base.text import fold

KNOWN = {fold(column) for column in layout.COLUMNS}
SYNONYMS = {"character": "name", "character_name": "name", "skill_name": "skill", "defaults": "default"}
TOTALS = ("total", "totals", "grand total", "sum")
EMPTY_MARKS = ("-", "–", "—", "n/a", "#n/a")
TEXT_COLUMNS = ("name", "skill", "player", "background", "follows", "attribute")
LIST_ITEM = re.compile(r'(?:"[^"]*+"|\([^()]*+\)|[^,;])++')
QUOTED_DEFAULT = re.compile(r'"(.+)"([-+][0-9]+)')
LONGEST_DEFAULTS = 20_000


class Cells(NamedTuple):
    """One row's cells that are not empty, by column."""

    line: int
    texts: dict[str, str]

    def given(self, columns: Iterable[str]) -> Arguments:
        return Arguments({key: self.texts[key] for key in map(fold, columns) if key in self.texts})

    @contextmanager
    def blamed(self) -> Iterator[None]:
        stop_if_asked()
        try:
            yield
        except Refusal as refusal:
            raise Misread(f"line {self.line}", str(refusal)) from None


def _column(heading: str) -> str:
    if named := re.fullmatch(r"attribute[ _:]+(.+)", fold(heading)):
        return layout.OTHER_ATTRIBUTE + named[1]
    key = re.sub("[ -]", "_", fold(heading).strip(":* "))
    return SYNONYMS.get(key, key)


def _is_header(cells: Sequence[str]) -> bool:
    if not any("name" in cell.casefold() or "character" in cell.casefold() for cell in cells):
        return False
    columns = set(map(_column, cells))
    return "name" in columns and len(columns & KNOWN) > 1


def read_rows(draft: Draft, text: str, source: str) -> list[Cells]:
    grid = read_grid(text, _is_header)
    if not grid:
        raise Refusal(
            "this is no sheet, library or calendar, and lacks a roster's header row, with the columns "
            "name, system, skill and level. See the layout that export roster writes."
        )
    columns = _columns(draft, grid, source)
    rows = []
    for line, cells in grid.records:
        if any(cells[len(columns) :]):
            raise Misread(
                f"line {line}",
                f'it has more cells than the header. Put quotes around any with a "{grid.separator}".',
            )
        texts = {
            column: cell
            for column, cell in zip(columns, cells, strict=False)
            if column and cell and (column in TEXT_COLUMNS or fold(cell) not in EMPTY_MARKS)
        }
        rows += [Cells(line, texts)] if texts else []
    rows = list(_without_footers(draft, rows, source))
    amounts = [(row.texts, column) for row in rows for column in layout.NUMBER_COLUMNS & row.texts.keys()]
    commas = has_decimal_commas([texts[column] for texts, column in amounts], grid.separator)
    for texts, column in amounts:
        texts[column] = as_typed(texts[column], decimal_commas=commas)
    return rows


def _without_footers(draft: Draft, rows: list[Cells], source: str) -> Iterator[Cells]:
    """Totals and remarks under the table would otherwise join the roster."""
    last = max((row.line for row in rows if "system" in row.texts or "skill" in row.texts), default=None)
    for row in rows:
        name, beyond = row.texts.get("name", ""), last is None or row.line > last
        remark = last is not None and len(row.texts) == 1 and name
        if beyond and (remark or fold(name).rstrip(":") in TOTALS):
            draft.tell(
                f'{source}, line {row.line}: "{name[:40]}" is passed over. A character needs a system.'
            )
        else:
            yield row


def _columns(draft: Draft, grid: Grid, source: str) -> list[str]:
    """A column that is passed over has no name."""
    columns: list[str] = []
    for heading in grid.header.cells:
        column = _column(heading)
        if column and column in columns:
            raise Misread(f"line {grid.header.line}", f"there are two columns called {heading}.")
        known = column in KNOWN or column.startswith(layout.OTHER_ATTRIBUTE)
        columns.append(column if known else "")
        if heading and not known:
            advice = suggestion(
                column[:40], layout.COLUMNS, "An attribute's column is headed: attribute NAME."
            )
            draft.tell(f"{source}: the column {heading[:40]} is passed over.{advice}")
    return columns


def read_definition(draft: Draft, system: System, row: Cells) -> Definition | None:
    given = row.given(layout.DEFINITION_COLUMNS)
    if not given.texts:
        return None
    name, rules = NAME.parse(row.texts["skill"]), given.values(layout.SHEET_RULES)
    imported = system.name == SYSTEM and rules.get("imported")
    sheet_rules = layout.SHEET_RULES if system.name == SYSTEM else ()
    given.allow_only([*system.definition_keys, *sheet_rules], f"A {system.title} skill")
    defaults = _defaults(given.texts.get("default", ""), system.name) if system.name in ATTRIBUTES else ()
    if imported:  # Another program's skills need not keep to what `define` allows.
        definition = Definition(
            system.name,
            name,
            attribute_name(given.texts.get("attribute", "IQ")),
            given[definitions.DIFFICULTY],
            defaults,
            cast(Literal["skill", "spell", "maneuver"], given[definitions.KIND]),
            bool(given.get(definitions.PHYSICAL)),
        )
    elif defaults:
        # `define` would split a quoted name, so it checks the rest with a default that it can read.
        checked = system.define(draft.world, name, Arguments({**given.texts, "default": "IQ"}))
        definition = replace(checked, defaults=defaults)
    else:
        definition = system.define(draft.world, name, given)
    if any(fold(default.source) == fold(name) for default in defaults if not imported):
        raise Refusal(f"{name} cannot default to itself.")
    return replace(definition, **rules)


def _defaults(text: str, system: str) -> tuple[Default, ...]:
    """As `define` takes them, but a name in quotes may hold any sign."""
    if len(text) > LONGEST_DEFAULTS:
        raise Refusal(f"default: the limit is {LONGEST_DEFAULTS:,} characters.")
    defaults: list[Default] = []
    for part in LIST_ITEM.findall(text):
        if quoted := QUOTED_DEFAULT.fullmatch(part.strip()):
            defaults.append(Default(NAME.parse(quoted[1].replace('""', '"')), LEVEL.parse(quoted[2])))
        else:
            defaults += definitions.read_defaults(system, part)
    return tuple(defaults)
