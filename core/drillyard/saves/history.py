"""The shelf of sealed history: unchanging files, each named for its content."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from drillyard.campaign.records import Entry, Event, Step
from drillyard.campaign.tape import MissingHistory, Part
from drillyard.saves.storage import (
    FORMAT,
    SaveError,
    make_folder,
    read_bytes,
    reading,
    render,
    replace_file,
    tables_in,
)

T = TypeVar("T")

TABLES: dict[type, str] = {Step: "steps", Event: "events", Entry: "entries", Part: "index"}
SEGMENTS_IN_MEMORY = 12


def name_for(kind: type, content: bytes) -> str:
    # Git on Windows may change the line ends of a shared campaign.
    digest = blake2b(content.replace(b"\r\n", b"\n"), digest_size=12).hexdigest()
    return f"{TABLES[kind]}-{digest}.json"


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cached: Callable[[Any, str], list[Any]] = lru_cache(SEGMENTS_IN_MEMORY)(self.read)

    def seal(self, kind: type[T], records: Sequence[T]) -> str:
        documents = [msgspec.json.encode(record) for record in records]
        for document in documents:  # msgspec checks types only when it decodes.
            msgspec.json.decode(document, type=kind)
        content = render({"meta": [b'{"format":%d}' % FORMAT], TABLES[kind]: documents})
        make_folder(self.folder)
        replace_file(self.folder / (name := name_for(kind, content)), content)
        return name

    def fetch(self, kind: type[T], name: str) -> Sequence[T]:
        return self._cached(kind, name)

    def read(self, kind: Any, name: str) -> list[Any]:
        path = self.folder / Path(name).name
        try:
            with reading(path):
                content = read_bytes(path)
                if name_for(kind, content) != name:
                    raise ValueError("its content is not what was sealed")
                return msgspec.convert(tables_in(path, content)[TABLES[kind]], list[kind])
        except SaveError as error:
            raise MissingHistory(str(error)) from None
