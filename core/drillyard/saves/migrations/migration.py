"""What the upgrade from one format to the next consists of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from drillyard.saves.tables import Document, Tables

# Reads all of a head's steps, oldest first, in the head's own format. Those past `meta.mark` were undone.
# A step whose history file is missing or damaged is None.
OldSteps = Callable[[], Iterator[Document | None]]


@dataclass(frozen=True)
class Migration:
    """Pure functions over plain JSON documents: they return new ones, and import nothing of the model."""

    # It is given the head's own steps, events and entries in the old format, and leaves them so.
    head: Callable[[Tables, OldSteps], Tables]
    # For each of steps, events and entries: one record for one record, in the head or in a history file.
    records: Mapping[str, Callable[[Document], Document]]
