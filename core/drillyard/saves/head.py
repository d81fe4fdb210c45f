"""`campaign.json`: the format version, the state and the newest history, as TinyDB tables."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from drillyard.base.frozen import Frozen
from drillyard.campaign.history.records import Entry, Event, UndoStep
from drillyard.campaign.history.segmented_log import Part, SegmentedLog
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.decoding import state_from
from drillyard.campaign.model.state import by_order
from drillyard.campaign.saved_campaign import HistoryLengths, Proposal, SavedCampaign
from drillyard.rules.characters import definition_id
from drillyard.saves.history import History
from drillyard.saves.lineage import CommitNumber, Lineage
from drillyard.saves.migrations import from_format_1
from drillyard.saves.migrations.upgrade import upgrade_head
from drillyard.saves.storage import FORMAT, Access, SaveError, reading
from drillyard.saves.tables import (
    AtomicStorage,
    Document,
    Tables,
    combined_checksum,
    document_checksum,
    format_of,
    read_tables,
    write_tables,
)
from drillyard.saves.validation import Unsound, blaming_an_edit, check_parts_fit, check_values

CHECKSUM = "checksum"
BEFORE_META = b'{\n"meta": {\n"1": '  # How a head starts, unless a tool has laid it out anew.
LONGEST_META = 2**20


class Meta(Frozen, frozen=True):
    """The head's first document: all that undo does not reach."""

    format: int
    commit: str  # New with each write, so that other processes notice it.
    identity: str
    seed: str
    in_force: HistoryLengths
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


class Head(Frozen, frozen=True):
    """The head's tables."""

    meta: tuple[Meta]
    # The types of these depend on each one's game system, so `state_from` reads them.
    state: tuple[Any]
    characters: list[Any]
    trainings: list[Any]
    definitions: list[Any]
    steps: tuple[UndoStep, ...]
    events: tuple[Event, ...]
    entries: tuple[Entry, ...]


class SavedHead(NamedTuple):
    """A head as it was read or written."""

    saved: SavedCampaign
    meta: Meta
    content: bytes
    format: int  # Of `content`. The book and the meta are always in the present format.


def read_head(path: Path, history: History) -> SavedCampaign:
    return load_head(path, history).saved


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
            saved, meta = _interpret(tables, version, history)
            check_parts_fit(saved)
        else:
            with blaming_an_edit():
                saved, meta = _interpret(tables, version, history)
            check_values(saved)
            meta = replace(meta, edited=True)
    except Unsound as fault:
        raise SaveError(f"{path} is damaged: {fault}.") from None
    return SavedHead(saved, meta, storage.content, version)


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


def _interpret(tables: Tables, version: int, history: History) -> tuple[SavedCampaign, Meta]:
    head = msgspec.convert(upgrade_head(tables, version, history.read_documents), Head)
    meta = head.meta[0]
    data = {
        **head.state[0],
        "characters": {each["id"]: each for each in head.characters},
        "trainings": {each["id"]: each for each in head.trainings},
        "definitions": {definition_id(each["system"], each["name"]): each for each in head.definitions},
    }
    state = state_from(data, history.ruleset)
    saved = SavedCampaign(
        lookup=CampaignLookup(state, history.ruleset),
        steps=SegmentedLog(UndoStep, history, meta.sealed.get("steps", ()), head.steps),
        events=SegmentedLog(Event, history, meta.sealed.get("events", ()), head.events),
        entries=SegmentedLog(Entry, history, meta.sealed.get("entries", ()), head.entries),
        identity=meta.identity,
        seed=meta.seed,
        in_force=meta.in_force,
        proposals=meta.proposals,
        proposed=meta.proposed,
    )
    return saved, meta


def read_origin(path: Path) -> Origin | None:
    """Each opening asks this of every backup, so where it can, it reads only the first document."""
    with suppress(SaveError, LookupError), reading(path):
        with path.open("rb") as file:
            if file.read(len(BEFORE_META)) == BEFORE_META:
                with suppress(msgspec.DecodeError):
                    return msgspec.json.decode(file.readline(LONGEST_META), type=Origin)
        return msgspec.convert(read_tables(AtomicStorage(path))["meta"][0], Origin)
    return None


def meta_for(saved: SavedCampaign, lineage: Lineage, *, seeded: int, edited: bool) -> Meta:
    return Meta(
        format=FORMAT,
        commit=os.urandom(8).hex(),
        identity=saved.identity,
        seed=saved.seed,
        in_force=saved.in_force,
        sealed={"steps": saved.steps.parts, "events": saved.events.parts, "entries": saved.entries.parts},
        proposals=saved.proposals,
        proposed=saved.proposed,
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

    def write(self, saved: SavedCampaign, meta: Meta, access: Access | None) -> SavedHead:
        head = _head_of(saved, meta)
        rows = {name: self._convert(values) for name, values in asdict(head).items()}
        self._converted = {id(row.value): row for table in rows.values() for row in table}
        tables = {name: [row.document for row in table] for name, table in rows.items()}
        checksums = {name: [row.checksum for row in table] for name, table in rows.items()}
        # The checksum is not last, so that deleting its lines by hand leaves no stray comma.
        first_tables: Tables = {"meta": tables["meta"], CHECKSUM: [{"crc32": combined_checksum(checksums)}]}
        storage = AtomicStorage(self.path, access)
        write_tables(storage, first_tables | tables)
        return SavedHead(saved, meta, storage.content, FORMAT)

    def _convert(self, values: Sequence[Any]) -> list[Converted]:
        known = self._converted
        if changed := [value for value in values if id(value) not in known]:
            for value, document in zip(changed, msgspec.to_builtins(changed), strict=True):
                known[id(value)] = Converted(value, document, document_checksum(document))
        return [known[id(value)] for value in values]


def _head_of(saved: SavedCampaign, meta: Meta) -> Head:
    state = saved.state
    return Head(
        meta=(meta,),
        state=(replace(state, characters={}, trainings={}, definitions={}),),
        characters=sorted(state.characters.values(), key=by_order),
        trainings=sorted(state.trainings.values(), key=by_order),
        definitions=[state.definitions[key] for key in sorted(state.definitions)],
        steps=saved.steps.tail,
        events=saved.events.tail,
        entries=saved.entries.tail,
    )
