"""Lines of styled text. They are built from plain strings, so no user's text is ever read as markup."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.style import Style

from drillyard.base.text import printable

Span = tuple[str, Style]
Line = Sequence[Span]

# The terminal's own colours suit light and dark alike, and nothing is told by colour alone.
PLAIN = Style()
BOLD = Style(bold=True)
DIM = Style(dim=True)
GOOD = Style(color="green")
BAD = Style(color="red")
NOTICE = Style(color="magenta", bold=True)
KEY = Style(color="blue", bold=True)
CHOSEN = Style(reverse=True)
FIELD = Style(underline=True)

BLANK: Line = ()
BLOCKS = " ▁▂▃▄▅▆▇█"


@lru_cache(maxsize=8_192)
def fit(text: str, width: int) -> str:
    """Exactly `width` cells, padded or cut short."""
    text = printable(text)
    size = cell_len(text)
    if size <= width:
        return text + " " * (width - size)
    if text.endswith(")") and width > 8 and (ending := text[-(width // 2) :]).isascii() and " (" in text:
        return (
            f"{set_cell_size(text, width - len(ending) - 1)}…{ending}"  # A specialization tells skills apart.
        )
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


@lru_cache(maxsize=1_024)
def wrap(text: str, width: int) -> tuple[str, ...]:
    width, rows, row, used = max(2, width), [], list[str](), -1
    for word in printable(text).split(" "):
        for piece in chop_cells(word, width) if cell_len(word) > width else [word]:
            if used + 1 + (size := cell_len(piece)) > width:
                rows.append(" ".join(row))
                row, used = [], -1
            row.append(piece)
            used += 1 + size
    return (*rows, " ".join(row))


def paragraph(text: str, width: int, style: Style = PLAIN, *, hang: int = 0) -> list[Line]:
    """Wrapped inside a margin of one cell, with the later rows indented by `hang`."""
    first = wrap(text, width - 2)[0]
    rest = text[len(first) :].lstrip()
    rows = [f" {first}", *(" " * (1 + hang) + row for row in (wrap(rest, width - 2 - hang) if rest else ()))]
    return [[(row, style)] for row in rows]


def paragraphs(texts: Iterable[str], width: int, style: Style = PLAIN) -> list[Line]:
    return [line for text in texts for line in paragraph(text, width, style)]


def width_of(line: Line) -> int:
    return sum([cell_len(text) for text, _ in line])


def sized(line: Line, width: int) -> Line:
    """A line of exactly `width` cells."""
    spans: list[Span] = []
    for text, style in line:
        if (size := cell_len(text)) > width:
            return [*spans, (fit(text, width), style)]
        spans.append((text, style))
        width -= size
    return [*spans, (" " * width, PLAIN)]


def block(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly `height` lines."""
    return [*lines[: max(0, height)], *[BLANK] * (height - len(lines))]


def clipped(lines: Sequence[Line], height: int, width: int) -> list[Line]:
    """Exactly `height` lines, the last of which shows whether more was cut."""
    kept = block(lines, height)
    if len(lines) > height > 0:
        line = [*kept[-1], (" …", DIM)]
        kept[-1] = sized(line, min(width, width_of(line)))
    return kept


def beside(left: Sequence[Line], width: int, right: Sequence[Line]) -> list[Line]:
    rows = max(len(left), len(right))
    return [
        [*sized(a, width), ("│", DIM), *b] for a, b in zip(block(left, rows), block(right, rows), strict=True)
    ]


def rule(width: int, title: str = "", style: Style = BOLD) -> Line:
    label = f" {title} " if title else ""
    return [("─", DIM), (label, style), ("─" * max(0, width - 1 - cell_len(label)), DIM)]


def key_hints(hints: Iterable[tuple[str, str]], width: int, last: Sequence[tuple[str, str]] = ()) -> Line:
    """As many hints as fit, in order, and always those in `last`."""
    room, shown = width - sum(len(key) + len(label) + 3 for key, label in last), []
    for key, label in hints:
        if (size := len(key) + len(label) + 3) <= room:
            shown.append((key, label))
            room -= size
    return [span for key, label in (*shown, *last) for span in ((f" {key}", KEY), (f" {label} ", PLAIN))]


def bar(share: float, width: int) -> str:
    filled = min(width, max(int(share * width), share > 0))
    return "■" * filled + "·" * (width - filled)


def histogram(values: Sequence[float], height: int) -> list[str]:
    top, steps = max(values, default=0) or 1, len(BLOCKS) - 1
    levels = [max(round(value / top * height * steps), value > 1e-4) for value in values]
    return [
        "".join(BLOCKS[min(steps, max(0, level - row * steps))] for level in levels)
        for row in reversed(range(height))
    ]
