"""A digest as a table: who, gained, progress made, spent, left, and what needs attention."""

from drillyard.app.styled_text import BAD, BOLD, GOOD, MUTED, PLAIN, Line, joined, width_of
from drillyard.app.widgets.columns import Column, Row, column_for, paragraph
from drillyard.views.digest import Digest, DigestRow

LEAST_WIDTH_FOR_TABLE = 66
LEAST_WIDTH_FOR_ATTENTION = 130  # Below this, it stands under its row and not in a column.
LONGEST_PHRASE = 32


def digest_text(digest: Digest) -> list[str]:
    """As it is copied."""
    return [f"{digest.title}:", *(f"{name}: {text}" for name, text in digest.summaries.items())]


def digest_table(digest: Digest, width: int) -> tuple[list[Column], list[Row]]:
    """A column with nothing in it is left out."""
    rows = digest.rows
    if not rows:
        return [], [paragraph([("Nothing has happened.", MUTED)])]
    if width < LEAST_WIDTH_FOR_TABLE:
        return [], [paragraph([(f"{row.name}: ", BOLD), (row.summary, PLAIN)]) for row in rows]
    is_wide = width >= LEAST_WIDTH_FOR_ATTENTION
    columns = [
        column_for("Who", (row.name for row in rows), 8, 24)._replace(wraps=True),
        _list_column("Gained", [[*row.gained, *filter(None, [row.points])] for row in rows]),
        _list_column("Progress made", [row.progress for row in rows]),
        _money_column("Spent", [row.spent for row in rows]),
        _money_column("Earned", [row.earned for row in rows]),
        _money_column("Left", [row.left for row in rows]),
        _list_column("Needs attention", [row.attention if is_wide else [] for row in rows]),
    ]
    return columns, [Row(_cells(row)) if is_wide else _with_attention_beneath(row) for row in rows]


def _with_attention_beneath(row: DigestRow) -> Row:
    """If there is nothing else to tell, the first warning stands beside the name."""
    name, *figures, _ = _cells(row)
    warnings = [[(f"! {each}", BAD)] for each in row.attention]
    if warnings and not any(map(width_of, figures)):
        return Row([name, warnings[0]], below=warnings[1:], indent=1, spans_from=1)
    return Row([name, *figures], below=warnings, indent=1)


def _list_column(title: str, lists: list[list[str]]) -> Column:
    """It is wide enough for each phrase to stay whole, if there is room."""
    longest_phrase = max((len(phrase) + 1 for each in lists for phrase in each), default=0)
    least = longest_phrase and max(len(title), min(LONGEST_PHRASE, longest_phrase))
    return Column(title, least, max(len(", ".join(each)) for each in lists), wraps=True)


def _money_column(title: str, amounts: list[str]) -> Column:
    longest = max(map(len, amounts))
    return Column(title, longest and max(longest, len(title)), to_right=True)


def _cells(row: DigestRow) -> list[Line]:
    name = [(row.name, BOLD), (" (joined)" * row.has_joined, MUTED)]
    return [
        name,
        joined([[(", ".join(row.gained), GOOD)], [(row.points, MUTED)]], ", "),
        [(", ".join(row.progress), PLAIN)],
        [(row.spent, PLAIN)],
        [(row.earned, PLAIN)],
        [(row.left, BOLD)],
        [(", ".join(row.attention), BAD)],
    ]
