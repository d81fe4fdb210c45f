"""CSV as spreadsheets write and read it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, product
from typing import NamedTuple, TextIO

from drillyard.exchange.documents import Misread
from drillyard.base.text import number, printable

MOST_LINES = 100_000
MOST_COLUMNS = 500
MOST_TITLE_ROWS = 50
LONGEST_HEADER = 50_000
END = "\ud800"  # In no decoded text, so a cell that takes it in was never closed.
UNCLOSED = "a quote is opened and not closed, so it swallows the rows after it."
SEPARATORS = ",;\t|"
# A spreadsheet runs a cell that starts so as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")
DECIMAL_COMMA = re.compile(r"-?[0-9]+,([0-9]{1,2}|[0-9]{4})|-?0,[0-9]+")
GROUPED_BY_DOTS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?")
SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]{1,20})?[Ee][-+]?[0-9]{1,2}")
CURRENCY_AND_GAPS = re.compile(r"[$€£\s'’]")


def write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    file.write("\ufeff")  # Without it, Excel misreads every accent.
    csv.writer(file).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Decimal):
        return number(value)
    text = printable("" if value is None else str(value))
    return f"'{text}" if FORMULA.match(text) else text


class Record(NamedTuple):
    line: int
    cells: list[str]


class Grid(NamedTuple):
    header: Record
    records: list[Record]
    separator: str


def read_grid(text: str, is_header: Callable[[Sequence[str]], bool]) -> Grid | None:
    """The header tells the separator, and whatever is above it is a title."""
    lines = io.StringIO(text.lstrip("\ufeff"), newline="")
    top = [line[:LONGEST_HEADER].rstrip("\r\n") for line in islice(lines, MOST_TITLE_ROWS)]
    for (place, line), separator in product(enumerate(top, 1), SEPARATORS):
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
        if is_header(cells[:MOST_COLUMNS]):
            lines.seek(0)
            header = Record(place, cells[:MOST_COLUMNS])
            records = _records(islice(lines, place, None), separator, header)
            return Grid(header, [record for record in records if record.cells != header.cells], separator)
    return None


def _records(lines: Iterable[str], separator: str, header: Record) -> Iterator[Record]:
    reader = csv.reader(chain(lines, [END]), delimiter=separator, skipinitialspace=True)
    line, width = header.line + 1, len(header.cells)
    try:
        for row in reader:
            if row == [END]:
                return
            if line > MOST_LINES:
                raise Misread(f"line {line}", f"the limit is {MOST_LINES:,} lines.")
            if any(row[MOST_COLUMNS:]):
                raise Misread(f"line {line}", f"the limit is {MOST_COLUMNS} columns.")
            if any(END in cell or ("\n" in cell and cell.count(separator) >= width - 1 > 2) for cell in row):
                raise Misread(f"line {line}", UNCLOSED)
            if any(cells := [_unguarded(cell.strip()) for cell in row[:MOST_COLUMNS]]):
                yield Record(line, cells)
            line = header.line + reader.line_num + 1
    except csv.Error:
        raise Misread(f"line {line}", f"a cell is too long, or {UNCLOSED}") from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def has_decimal_commas(numbers: Sequence[str], separator: str) -> bool:
    """Where the comma is the decimal sign, spreadsheets separate cells with semicolons."""
    bare = [CURRENCY_AND_GAPS.sub("", text) for text in numbers]
    return any(map(DECIMAL_COMMA.fullmatch, bare)) or (
        separator == ";" and not any("." in text for text in bare)
    )


def as_typed(text: str, *, decimal_commas: bool) -> str:
    """A formatted number as the command language reads it, which refuses what remains ambiguous."""
    if "/" in text:
        return text
    text = CURRENCY_AND_GAPS.sub("", text)
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = f"-{text[1:-1]}"
    if text.endswith("-") and text[:-1]:
        text = f"-{text[:-1]}"
    if SCIENTIFIC.fullmatch(text):
        return number(Decimal(text.replace(",", ".")))
    if GROUPED_BY_DOTS.fullmatch(text):
        if "," in text or text.count(".") > 1:
            return text.replace(".", "").replace(",", ".")
        if decimal_commas:
            return text.replace(".", ",")
    return text.replace(",", ".") if decimal_commas and text.count(",") == 1 and "." not in text else text
