"""What the upgrade from one format to the next consists of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from drillyard.saves.migrations.history_findings import Hindsight
from drillyard.saves.tinydb_tables import Document, Tables

# Reads the gist of each of a head's steps, oldest first, the undone ones included.
# A step whose history file is missing or damaged is None.
OldSteps = Callable[[], Iterator[Document | None]]


@dataclass(frozen=True)
class Migration:
    """Pure functions over plain JSON documents: they return new ones, and import nothing of the model."""

    # It receives the head's own steps, events and entries in the old format, and leaves them so.
    head: Callable[[Tables, OldSteps], Tables]
    # As much of a step as `head` needs. Gists are kept in memory, so that backups share the reading.
    gist: Callable[[Document], Document]
    # For each of steps, events and entries: one record for one record, in the head or in a history file.
    records: Mapping[str, Callable[[Document, Hindsight], Document]]
