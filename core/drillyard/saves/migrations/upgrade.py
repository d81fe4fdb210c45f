"""Taking a head or a history file through each format in turn, up to the present one."""

from collections.abc import Callable, Iterator
from functools import partial

from drillyard.campaign.history.segmented_log import MissingHistory
from drillyard.saves.migrations import from_format_1
from drillyard.saves.migrations.migration import Migration
from drillyard.saves.storage import FORMAT
from drillyard.saves.tables import Document, Tables

MIGRATIONS: dict[int, Migration] = {1: from_format_1.MIGRATION}  # By the format that each starts from.

# Given a table and the name of a history file, it returns that file's format and its documents.
ReadHistory = Callable[[str, str], tuple[int, list[Document]]]


def upgrade_records(table: str, records: list[Document], version: int, to: int = FORMAT) -> list[Document]:
    for each in range(version, to):
        if upgrade := MIGRATIONS[each].records.get(table):
            records = [upgrade(record) for record in records]
    return records


def upgrade_head(tables: Tables, version: int, read_history: ReadHistory) -> Tables:
    for each in range(version, FORMAT):
        migration = MIGRATIONS[each]
        old_steps = partial(_all_steps, tables, each, read_history)
        tables = dict(migration.head(tables, old_steps))
        for table in migration.records:
            tables[table] = upgrade_records(table, tables[table], each, each + 1)
        tables["meta"] = [meta | {"format": each + 1} for meta in tables["meta"]]
    return tables


def _all_steps(tables: Tables, version: int, read_history: ReadHistory) -> Iterator[Document | None]:
    for part in tables["meta"][0]["sealed"].get("steps", ()):
        yield from _steps_under(part, part["count"], version, read_history)
    yield from tables["steps"]


def _steps_under(
    part: Document, wanted: int, version: int, read_history: ReadHistory
) -> Iterator[Document | None]:
    """The first `wanted` steps of a sealed file, or of the files that an index lists."""
    is_index = bool(part.get("depth"))
    try:
        file_version, documents = read_history("index" if is_index else "steps", part["name"])
    except MissingHistory:
        yield from (None for _ in range(wanted))
        return
    if not is_index:
        yield from upgrade_records("steps", documents[:wanted], file_version, version)
        return
    for inner in documents:
        if wanted > 0:
            yield from _steps_under(inner, min(wanted, inner["count"]), version, read_history)
        wanted -= inner["count"]
