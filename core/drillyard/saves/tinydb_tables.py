"""Reading and writing a save's files through TinyDB, with a storage whose write is an atomic replace."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from tinydb import Storage, TinyDB
from tinydb.middlewares import CachingMiddleware

from drillyard.base.stopping import stop_if_asked
from drillyard.saves.storage import FORMAT, Access, NewerSave, link_target, put_file, read_bytes

Document = dict[str, Any]
Tables = dict[str, list[Document]]
StoredTables = dict[str, dict[str, Document]]  # As TinyDB holds them: each document under its id.

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class AtomicStorage(Storage):
    """A JSON file with one document a line, which is replaced whole or not at all."""

    def __init__(self, path: Path, access: Access | None = None) -> None:
        self.path = path
        self.access = access
        self.content = b""  # The file as it was last read or written.

    def read(self) -> StoredTables:
        self.content = read_bytes(self.path)
        self.check_content()
        return msgspec.json.decode(self.content, type=StoredTables)

    def write(self, data: StoredTables) -> None:
        blocks = [_render_table(name, documents) for name, documents in data.items()]
        self.content = b"{\n%b\n}\n" % b",\n".join(blocks)
        put_file(self.destination(), self.content, self.access)

    def check_content(self) -> None:
        """Raise ValueError if what was read cannot be a save."""
        if not self.content.strip():
            raise ValueError("it is empty")

    def destination(self) -> Path:
        return link_target(self.path)


def _render_table(name: str, documents: dict[str, Document]) -> bytes:
    lines = [b'"%b": %b' % (key.encode(), _encode(document)) for key, document in documents.items()]
    return b'"%b": {\n%b\n}' % (name.encode(), b",\n".join(lines))


def _open_database(storage: AtomicStorage) -> TinyDB:
    """The cache makes all the tables come from one reading of the file, and go to it in one write."""
    return TinyDB(storage=CachingMiddleware(lambda: storage))  # type: ignore[no-untyped-call]


def read_tables(storage: AtomicStorage) -> Tables:
    """Each table's documents in the order of their ids, however the file lays them out."""
    stop_if_asked()
    with _open_database(storage) as database:
        return {name: sorted(database.table(name), key=attrgetter("doc_id")) for name in database.tables()}


def write_tables(storage: AtomicStorage, tables: Mapping[str, Iterable[Document]]) -> None:
    """Replace the file with these tables."""
    database = _open_database(storage)
    database.drop_tables()
    for name, documents in tables.items():
        database.table(name).insert_multiple(documents)
    # Closing writes the file. A `with` block would do so after an error too, and save half of the tables.
    database.close()


def format_of(tables: Tables) -> int:
    """The format version of a file, which must be one that this release can read."""
    version = tables["meta"][0].get("format") if tables.get("meta") else None
    if type(version) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > FORMAT:
        raise NewerSave(f"has format {version}, and this Drillyard reads up to {FORMAT}. Upgrade Drillyard.")
    return version


def as_documents(values: Sequence[Any]) -> list[Document]:
    """Documents for values of one type. They are read back first, since only reading checks types."""
    documents: list[Document] = msgspec.to_builtins(list(values))
    kind: Any = type(values[0])
    msgspec.convert(documents, list[kind])
    return documents


def encoded(value: object) -> msgspec.Raw:
    """JSON that can stand for plain data within a document, and gives it the same checksum."""
    return msgspec.Raw(_encode_sorted(value))


def document_checksum(document: Document) -> int:
    """It does not depend on spacing, or on the order of keys."""
    return crc32(_encode_sorted(document))


def combined_checksum(checksums: Mapping[str, list[int]]) -> int:
    """One checksum for a file, from those of each table's documents."""
    return crc32(_encode_sorted(checksums))
