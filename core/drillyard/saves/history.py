"""The shelf of sealed history: unchanging files, each named for its content."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from drillyard.campaign.records import Entry, Event, Step
from drillyard.campaign.tape import MissingHistory, Part
from drillyard.saves.storage import FORMAT, SaveError, make_folder, put_file, read_bytes, reading, sync_folder
from drillyard.saves.tables import encode_all, render, tables_in

T = TypeVar("T")

TABLES: dict[type, str] = {Step: "steps", Event: "events", Entry: "entries", Part: "index"}
FILE_NAME = re.compile(rf"({'|'.join(TABLES.values())})-[0-9a-f]{{24}}\.json")
# Steps carry patches, which can be a hundred times the size of other records.
FILES_IN_MEMORY: dict[type, int] = {Step: 1, Event: 4, Entry: 2, Part: 16}


def name_for(kind: type, content: bytes) -> str:
    return f"{TABLES[kind]}-{blake2b(content, digest_size=12).hexdigest()}.json"


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cached: dict[type, Callable[[Any, str], list[Any]]] = {
            kind: lru_cache(files)(self.read) for kind, files in FILES_IN_MEMORY.items()
        }
        self._unsynced = False
        self._fresh: list[Path] = []  # Made by the command in hand, so no head names them yet.

    def seal(self, kind: type[T], records: Sequence[T]) -> str:
        content = render({"meta": [b'{"format":%d}' % FORMAT], TABLES[kind]: encode_all(records)})
        make_folder(self.folder)
        path = self.folder / name_for(kind, content)
        if not path.exists():
            self._fresh.append(path)
        put_file(path, content)
        self._unsynced = True
        return path.name

    def sync(self) -> None:
        """Make all that was sealed outlast a power cut, before a head names it."""
        if self._unsynced:
            sync_folder(self.folder)
            self._unsynced = False

    def begin(self) -> None:
        self._fresh = []

    def abandon(self) -> None:
        """Give back the room taken by a command that was not saved."""
        for path in self._fresh:
            with suppress(OSError):
                path.unlink()

    def fetch(self, kind: type[T], name: str) -> Sequence[T]:
        return self._cached[kind](kind, name)

    def read(self, kind: Any, name: str) -> list[Any]:
        try:
            # Players see this message in the log, so it does not say where the campaign is.
            with reading(f"{self.folder.name}/{name}"):
                if not FILE_NAME.fullmatch(name):
                    raise ValueError("no history file has such a name")
                content = read_bytes(self.folder / name)
                if name_for(kind, content) != name:
                    raise ValueError("its content is not what was sealed")
                return msgspec.convert(tables_in(content).get(TABLES[kind]), list[kind])
        except SaveError as error:
            raise MissingHistory(str(error)) from None
