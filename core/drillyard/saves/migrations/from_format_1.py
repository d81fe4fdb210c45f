"""Format 1: its checksum, and its upgrade to format 2."""

from zlib import crc32

import msgspec

from drillyard.saves.migrations.migration import Migration, OldSteps
from drillyard.saves.tables import Document, Tables

HEAD_TABLES = ("meta", "state", "characters", "trainings", "definitions", "steps", "events", "entries")


def checksum(tables: Tables) -> int | None:
    """None once a tool has sorted the keys, since this checksum depends on the order that they had."""
    keys = list(tables["meta"][0])
    if keys == sorted(keys):
        return None
    documents = [document for name in HEAD_TABLES for document in tables.get(name, [])]
    return crc32(b"".join(map(msgspec.json.encode, documents)))


def upgrade_head(tables: Tables, old_steps: OldSteps) -> Tables:
    """Format 2 adds to `meta` only fields that have a default."""
    return tables


def upgrade_step(step: Document) -> Document:
    return step


def upgrade_event(event: Document) -> Document:
    return event


def upgrade_entry(entry: Document) -> Document:
    return entry


MIGRATION = Migration(
    head=upgrade_head,
    records={"steps": upgrade_step, "events": upgrade_event, "entries": upgrade_entry},
)
