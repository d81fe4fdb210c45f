"""TinyDB files that are replaced whole or not at all, with one document a line."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from tinydb import Storage, TinyDB

from drillyard.rules.errors import Refusal

FORMAT = 1
TEMPORARY = ".tmp"
LARGEST_FILE = 256 * 2**20

Tables = dict[str, list[Any]]


class SaveError(Refusal):
    """The disk would not give or take a campaign."""


class NewerSave(SaveError):
    """Nothing is wrong with the save, so nothing may replace it."""


def render(tables: Mapping[str, Iterable[bytes]]) -> bytes:
    """A TinyDB file, from documents that are already JSON."""
    blocks = (
        b'"%b": {\n%b\n}'
        % (name.encode(), b",\n".join([b'"%d": %b' % each for each in enumerate(documents, 1)]))
        for name, documents in tables.items()
    )
    return b"{\n%b\n}\n" % b",\n".join(blocks)


class Snapshot(Storage):
    """One reading of a file, so that all its tables come from the same commit."""

    def __init__(self, content: bytes) -> None:
        self.tables = msgspec.json.decode(content, type=dict[str, dict[str, dict[str, Any]]])

    def read(self) -> dict[str, dict[str, Any]]:
        return self.tables

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        raise SaveError("A snapshot is never written: each commit replaces the whole file.")


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_FILE:
        raise SaveError(f"{path} is larger than {LARGEST_FILE // 2**20} MiB, which no save is.")
    return path.read_bytes()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever is wrong with a file into one message."""
    try:
        yield
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise SaveError(f"{path} is damaged: {error}.") from None


def tables_in(path: Path, content: bytes) -> Tables:
    if not content.strip():
        raise ValueError("it is empty")  # TinyDB would take this for a database with nothing in it.
    database = TinyDB(content, storage=Snapshot)
    tables = {name: database.table(name).all() for name in database.tables()}
    version = tables["meta"][0].get("format") if tables.get("meta") else None
    if isinstance(version, int) and version > FORMAT:
        raise NewerSave(
            f"{path} has format {version}, and this Drillyard reads up to {FORMAT}. Upgrade Drillyard."
        )
    if version != FORMAT:
        raise ValueError("it has no format version")
    return dict(tables)


def replace_file(path: Path, content: bytes) -> None:
    """Once this returns, the new content survives a crash. Until the rename, the old content does."""
    temporary = path.with_name(path.name + TEMPORARY)
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
        raise
    sync_folder(path.parent)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    if os.name != "posix":  # Windows cannot open a folder, and journals its renames.
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
