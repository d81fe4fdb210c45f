"""`campaign.json`: the format version, the state and the newest history, as TinyDB tables."""

import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from drillyard.campaign.book import Book, Mark, Proposal
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.records import Entry, Event, Step
from drillyard.campaign.state import State, by_place
from drillyard.campaign.tape import Part, Shelf, Tape
from drillyard.rules.model import Character, Definition, Training, Value
from drillyard.saves.soundness import check_book, check_values
from drillyard.saves.storage import FORMAT, read_bytes, reading
from drillyard.saves.tables import checksum, encode_all, render, tables_in

CHECKSUM = "checksum"


class Meta(Value, frozen=True):
    format: int
    commit: str  # New with each write, so that other processes notice it.
    identity: str
    seed: str
    mark: Mark
    sealed: dict[str, tuple[Part, ...]]
    proposals: tuple[Proposal, ...] = ()
    proposed: int = 0


class Head(Value, frozen=True):
    meta: tuple[Meta]
    state: tuple[State]
    characters: list[Character]
    trainings: list[Training]
    definitions: list[Definition]
    steps: tuple[Step, ...]
    events: tuple[Event, ...]
    entries: tuple[Entry, ...]


def read_head(path: Path, shelf: Shelf) -> Book:
    with reading(path):
        tables = tables_in(read_bytes(path))
        promised = tables.pop(CHECKSUM, None)
        head = msgspec.convert(tables, Head)
        found = checksum(map(msgspec.json.encode, tables[name]) for name in Head.__struct_fields__)
        if promised and promised != [{"crc32": found}]:
            raise ValueError(
                f'it is not what was saved (after an edit by hand, delete its "{CHECKSUM}" table)'
            )
        meta = head.meta[0]
        state = replace(
            head.state[0],
            characters={each.id: each for each in head.characters},
            trainings={each.id: each for each in head.trainings},
            definitions={each.id: each for each in head.definitions},
        )
        book = Book(
            Campaign(state),
            Tape(Step, shelf, meta.sealed.get("steps", ()), head.steps),
            Tape(Event, shelf, meta.sealed.get("events", ()), head.events),
            Tape(Entry, shelf, meta.sealed.get("entries", ()), head.entries),
            meta.identity, meta.seed, meta.mark, meta.proposals, meta.proposed,
        )  # fmt: skip
        if not promised:
            check_values(book)
        check_book(book)
        return book


class HeadWriter:
    """Encodes only the documents that have changed since its last head."""

    def __init__(self) -> None:
        self._encoded: dict[int, tuple[Any, bytes]] = {}  # Holding each value keeps its id from being reused.

    def render(self, book: Book) -> bytes:
        state = book.state
        sealed = {"steps": book.steps.parts, "events": book.events.parts, "entries": book.entries.parts}
        meta = Meta(
            FORMAT,
            os.urandom(8).hex(),
            book.identity,
            book.seed,
            book.mark,
            sealed,
            book.proposals,
            book.proposed,
        )
        head = Head(
            (meta,),
            (replace(state, characters={}, trainings={}, definitions={}),),
            sorted(state.characters.values(), key=by_place),
            sorted(state.trainings.values(), key=by_place),
            [state.definitions[key] for key in sorted(state.definitions)],
            book.steps.tail, book.events.tail, book.entries.tail,
        )  # fmt: skip
        earlier, self._encoded, tables = self._encoded, {}, {}
        for name, values in msgspec.structs.asdict(head).items():
            if fresh := [value for value in values if id(value) not in earlier]:
                earlier.update(zip(map(id, fresh), zip(fresh, encode_all(fresh), strict=True), strict=True))
            pairs = [earlier[id(value)] for value in values]
            self._encoded.update(zip(map(id, values), pairs, strict=True))
            tables[name] = [document for _, document in pairs]
        # Not last, so that deleting its lines by hand leaves no stray comma.
        promise = {"meta": tables["meta"], CHECKSUM: [b'{"crc32":%d}' % checksum(tables.values())]}
        return render(promise | tables)
