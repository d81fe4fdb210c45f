"""A table as rows of text, whichever kind of file it came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, Protocol

MOST_LINES = 500_000
MOST_COLUMNS = 500
MOST_CELLS = 5_000_000  # Empty ones too, up to the farthest that is used.
MOST_UNPACKED = 256 * 2**20  # Bytes of a workbook.
MOST_TITLE_ROWS = 50
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

IsHeader = Callable[[Sequence[str]], bool]


class ExactNumber(str):
    """A cell that a workbook holds as a number, so that its dot cannot be one between thousands."""


class Line(NamedTuple):
    """One row of cells, and where it is, such as `line 3`."""

    where: str
    cells: list[str]


class Grid(NamedTuple):
    """A table without its title and its empty rows."""

    header: Line
    lines: Iterable[Line]  # Read only once, and only as far as they are wanted.
    separator: str = ""  # Empty for a workbook.
    sheet: str = ""  # What starts each place in a workbook, such as `sheet Party, `.

    def turned(self, header_column: int) -> "Grid":
        """With its columns as rows, of which one is the header."""
        columns = zip_longest(self.header.cells, *(line.cells for line in self.lines), fillvalue="")
        lines = [
            Line(f"{self.sheet}column {column_letters(index)}", list(cells))
            for index, cells in enumerate(columns)
        ]
        header = lines.pop(header_column)
        return self._replace(header=header, lines=lines)


class Table(Protocol):
    """A CSV file, or one sheet of a workbook."""

    @property
    def name(self) -> str:
        """Empty for a CSV file."""

    def grid(self, is_header: IsHeader) -> Grid | None:
        """Whatever is above the header is a title. None if there is no header."""


def column_letters(index: int) -> str:
    """A column's name in a spreadsheet. The first has the index 0."""
    earlier, last = divmod(index, len(LETTERS))
    return (column_letters(earlier - 1) if earlier else "") + LETTERS[last]


def without_repeated_header(header: Line, lines: Iterator[Line]) -> Iterator[Line]:
    """And without empty lines."""
    return (line for line in lines if any(line.cells) and line.cells != header.cells)
