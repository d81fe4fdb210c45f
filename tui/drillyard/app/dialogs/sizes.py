"""The size of a dialog's text, which must be known before the dialog has been laid out."""

from collections.abc import Sequence

from drillyard.app.base_app import WIDE
from drillyard.app.widgets.columns import Column, Row
from drillyard.app.widgets.long_table import LongTable

# As in drillyard.tcss.
FRAME_WIDTH = 78
WIDE_FRAME_WIDTH = 116
BORDERS_AND_PADDING = 4


def show_whole(table: LongTable, columns: Sequence[Column], rows: Sequence[Row], other_lines: int) -> None:
    """The table grows to hold its rows, as far as the `other_lines` of its dialog leave room."""
    width, height = table.app.size
    frame_width = WIDE_FRAME_WIDTH if width >= WIDE else min(width, FRAME_WIDTH)
    most = max(1, height - other_lines)
    table.styles.height = table.height_of(columns, rows, frame_width - BORDERS_AND_PADDING, most)
    table.show_rows(columns, rows)
