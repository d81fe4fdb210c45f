"""TinyDB files, with one document a line."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any
from zlib import crc32

import msgspec
from tinydb import Storage, TinyDB

from drillyard.saves.storage import FORMAT, NewerSave, SaveError

Tables = dict[str, list[Any]]


def render(tables: Mapping[str, Iterable[bytes]]) -> bytes:
    """A TinyDB file, from documents that are already JSON."""
    blocks = (
        b'"%b": {\n%b\n}'
        % (name.encode(), b",\n".join([b'"%d": %b' % each for each in enumerate(documents, 1)]))
        for name, documents in tables.items()
    )
    return b"{\n%b\n}\n" % b",\n".join(blocks)


def checksum(tables: Iterable[Iterable[bytes]]) -> int:
    """Of the documents alone, so that the same tables laid out another way still pass."""
    return crc32(b"".join(chain.from_iterable(tables)))


class Snapshot(Storage):
    """One reading of a file, so that all its tables come from the same commit."""

    def __init__(self, content: bytes) -> None:
        self.tables = msgspec.json.decode(content, type=dict[str, dict[str, dict[str, Any]]])

    def read(self) -> dict[str, dict[str, Any]]:
        return self.tables

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        raise SaveError("A snapshot is never written: each commit replaces the whole file.")


def tables_in(content: bytes) -> Tables:
    if not content.strip():
        raise ValueError("it is empty")  # TinyDB would take this for a database with nothing in it.
    database = TinyDB(content, storage=Snapshot)
    tables: Tables = {name: database.table(name).all() for name in database.tables()}
    version = tables["meta"][0].get("format") if tables.get("meta") else None
    if isinstance(version, int) and version > FORMAT:
        raise NewerSave(f"has format {version}, and this Drillyard reads up to {FORMAT}. Upgrade Drillyard.")
    if version != FORMAT:
        raise ValueError("it has no format version")
    return tables


def encode_all(values: Sequence[Any]) -> list[bytes]:
    """Documents for values of one type. They are read back first, since only decoding checks types."""
    documents = list(map(msgspec.json.encode, values))
    kind: Any = type(values[0])
    msgspec.json.decode(b"[%b]" % b",".join(documents), type=list[kind])
    return documents
