"""`campaign.json`: the format version, the state and the newest history, as TinyDB tables."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from drillyard.campaign.book import Book, Mark, Proposal
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.records import Entry, Event, Step
from drillyard.campaign.state import State, by_place
from drillyard.campaign.tape import Part, Tape
from drillyard.rules.model import Character, Definition, Training, Value
from drillyard.saves.history import History
from drillyard.saves.lineage import CommitNumber, Lineage
from drillyard.saves.migrations import from_format_1
from drillyard.saves.migrations.upgrade import upgrade_head
from drillyard.saves.soundness import Unsound, blaming_an_edit, check_book, check_values
from drillyard.saves.storage import FORMAT, Access, SaveError, reading
from drillyard.saves.tables import (
    AtomicStorage,
    Document,
    Tables,
    as_documents,
    combined_checksum,
    document_checksum,
    format_of,
    read_tables,
    write_tables,
)

CHECKSUM = "checksum"
BEFORE_META = b'{\n"meta": {\n"1": '  # How a head starts, unless a tool has laid it out anew.
LONGEST_META = 2**20


class Meta(Value, frozen=True):
    """The head's first document: all that undo does not reach."""

    format: int
    commit: str  # New with each write, so that other processes notice it.
    identity: str
    seed: str
    mark: Mark
    sealed: dict[str, tuple[Part, ...]]
    proposals: tuple[Proposal, ...] = ()
    proposed: int = 0
    seeded: CommitNumber = 0  # The commit that set the seed.
    edited: bool = False  # By hand, at some time, so the steps may not fit the state.
    lineage: Lineage = Lineage()


class Origin(msgspec.Struct, frozen=True):
    """The fields of `Meta` that place a head among the campaign's other versions, in any format."""

    identity: str
    seed: str
    seeded: CommitNumber = 0
    lineage: Lineage = Lineage()


class Head(Value, frozen=True):
    """The head's tables."""

    meta: tuple[Meta]
    state: tuple[State]
    characters: list[Character]
    trainings: list[Training]
    definitions: list[Definition]
    steps: tuple[Step, ...]
    events: tuple[Event, ...]
    entries: tuple[Entry, ...]


class SavedHead(NamedTuple):
    """A head as it was read or written."""

    book: Book
    meta: Meta
    content: bytes
    format: int  # Of `content`. The book and the meta are always in the present format.


def read_head(path: Path, history: History) -> Book:
    return load_head(path, history).book


def load_head(path: Path, history: History) -> SavedHead:
    """Read a head, a backup or a conflicted copy, of any format. Nothing is written."""
    storage = AtomicStorage(path)
    with reading(path):
        tables = read_tables(storage)
        version = format_of(tables)
        is_as_saved = _take_checksum(tables, version)
    try:
        if is_as_saved:
            # Drillyard wrote exactly this. An error here is a bug, which no restore would cure.
            book, meta = _interpret(tables, version, history)
            check_book(book)
        else:
            with blaming_an_edit():
                book, meta = _interpret(tables, version, history)
            check_values(book)
            meta = replace(meta, edited=True)
    except Unsound as fault:
        raise SaveError(f"{path} is damaged: {fault}.") from None
    return SavedHead(book, meta, storage.content, version)


def _take_checksum(tables: Tables, version: int) -> bool:
    """Remove the checksum's table and check it. False if there is nothing to check the rest against."""
    promised = tables.pop(CHECKSUM, None)
    if not promised:
        return False
    if version == 1:
        found = from_format_1.checksum(tables)
    else:
        found = combined_checksum({name: list(map(document_checksum, tables[name])) for name in tables})
    if found is None:
        return False
    if promised != [{"crc32": found}]:
        raise ValueError(f'it is not what was saved (after an edit by hand, delete its "{CHECKSUM}" table)')
    return True


def _interpret(tables: Tables, version: int, history: History) -> tuple[Book, Meta]:
    head = msgspec.convert(upgrade_head(tables, version, history.read_documents), Head)
    meta = head.meta[0]
    state = replace(
        head.state[0],
        characters={each.id: each for each in head.characters},
        trainings={each.id: each for each in head.trainings},
        definitions={each.id: each for each in head.definitions},
    )
    book = Book(
        campaign=Campaign(state),
        steps=Tape(Step, history, meta.sealed.get("steps", ()), head.steps),
        events=Tape(Event, history, meta.sealed.get("events", ()), head.events),
        entries=Tape(Entry, history, meta.sealed.get("entries", ()), head.entries),
        identity=meta.identity,
        seed=meta.seed,
        mark=meta.mark,
        proposals=meta.proposals,
        proposed=meta.proposed,
    )
    return book, meta


def read_origin(path: Path) -> Origin | None:
    """Each opening asks this of every backup, so where it can, it reads only the first document."""
    with suppress(SaveError, LookupError), reading(path):
        with path.open("rb") as file:
            if file.read(len(BEFORE_META)) == BEFORE_META:
                with suppress(msgspec.DecodeError):
                    return msgspec.json.decode(file.readline(LONGEST_META), type=Origin)
        return msgspec.convert(read_tables(AtomicStorage(path))["meta"][0], Origin)
    return None


def meta_for(book: Book, lineage: Lineage, *, seeded: int, edited: bool) -> Meta:
    return Meta(
        format=FORMAT,
        commit=os.urandom(8).hex(),
        identity=book.identity,
        seed=book.seed,
        mark=book.mark,
        sealed={"steps": book.steps.parts, "events": book.events.parts, "entries": book.entries.parts},
        proposals=book.proposals,
        proposed=book.proposed,
        seeded=seeded,
        edited=edited,
        lineage=lineage,
    )


class Converted(NamedTuple):
    """A value with its document."""

    value: Any  # Holding it keeps its id from being reused.
    document: Document
    checksum: int


class HeadWriter:
    """Writes one head after another, making documents only of the values that have changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._converted: dict[int, Converted] = {}  # The last head's values, by their ids.

    def write(self, book: Book, meta: Meta, access: Access | None) -> SavedHead:
        head = _head_of(book, meta)
        rows = {name: self._convert(values) for name, values in asdict(head).items()}
        self._converted = {id(row.value): row for table in rows.values() for row in table}
        tables = {name: [row.document for row in table] for name, table in rows.items()}
        checksums = {name: [row.checksum for row in table] for name, table in rows.items()}
        # The checksum is not last, so that deleting its lines by hand leaves no stray comma.
        first_tables: Tables = {"meta": tables["meta"], CHECKSUM: [{"crc32": combined_checksum(checksums)}]}
        storage = AtomicStorage(self.path, access)
        write_tables(storage, first_tables | tables)
        return SavedHead(book, meta, storage.content, FORMAT)

    def _convert(self, values: Sequence[Any]) -> list[Converted]:
        known = self._converted
        if changed := [value for value in values if id(value) not in known]:
            for value, document in zip(changed, as_documents(changed), strict=True):
                known[id(value)] = Converted(value, document, document_checksum(document))
        return [known[id(value)] for value in values]


def _head_of(book: Book, meta: Meta) -> Head:
    state = book.state
    return Head(
        meta=(meta,),
        state=(replace(state, characters={}, trainings={}, definitions={}),),
        characters=sorted(state.characters.values(), key=by_place),
        trainings=sorted(state.trainings.values(), key=by_place),
        definitions=[state.definitions[key] for key in sorted(state.definitions)],
        steps=book.steps.tail,
        events=book.events.tail,
        entries=book.entries.tail,
    )
