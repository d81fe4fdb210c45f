"""Walking a whole save: to verify it, and to find the history that nothing names."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from drillyard.base.errors import Refusal
from drillyard.campaign.history.segmented_log import MissingHistory, Part
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.saves.backups import KEPT_EVEN_IF_DAMAGED
from drillyard.saves.displaced import displaced_warning, find_displaced
from drillyard.saves.folder import Folder
from drillyard.saves.head import load_head, read_head
from drillyard.saves.history import TABLES, History
from drillyard.saves.storage import NewerSave, SaveError

SWEEP_AFTER_SECONDS = 30 * 24 * 3600


def with_remedy(damage: SaveError) -> SaveError:
    return damage if isinstance(damage, NewerSave) else SaveError(f"{damage} Try restore.")


def faults(folder: Folder) -> Iterator[str]:
    """Everything that is wrong with a save, read afresh from the disk."""
    history = History(folder.history.folder, folder.history.ruleset)
    checked: set[str] = set()
    backups = folder.backups.newest_first()
    try:
        head = load_head(folder.head, history)
    except SaveError as damage:
        yield str(with_remedy(damage))
    else:
        for displaced in find_displaced(backups, head.meta.lineage, history):
            yield displaced_warning(head.saved, displaced)
        yield from _history_faults(head.saved)
        list(_files(history, head.saved, checked))
    for backup in backups:
        try:
            saved = read_head(backup.path, history)
        except SaveError as damage:
            # Another process may have pruned it meanwhile.
            if backup.reason != KEPT_EVEN_IF_DAMAGED and backup.path.exists():
                yield f"{damage} It is only a backup, and can be deleted."
            continue
        for kind, name in _files(history, saved, checked):
            try:
                history.fetch(kind, name)
            except MissingHistory as damage:
                yield f"{damage} That loses some history of the backup {backup.path.name}."
    for copy in folder.conflicted_copies():
        yield conflict_warning(copy.name)


def conflict_warning(name: str) -> str:
    return f'{name} looks like a cloud drive\'s conflicted copy. Delete it, or bring it in: restore "{name}"'


def _history_faults(saved: SavedCampaign) -> Iterator[str]:
    whole = True
    for history_log in (saved.steps, saved.events, saved.entries):
        for part_read in history_log.slices(range(len(history_log))):
            if part_read.damage:
                whole = False
                lost = f"{TABLES[history_log.kind]} {part_read.indexes.start + 1} to {part_read.indexes.stop}"
                yield f"{part_read.damage} That loses {lost}."
    if whole and saved.in_force.steps:
        try:
            if saved.at_step(0).at_step(saved.in_force.steps).state != saved.state:
                yield "The state is not the one that its steps lead to. Was it edited by hand?"
        except Refusal as misfit:
            yield str(misfit)


def unused_history(folder: Folder) -> list[Path]:
    """Old history files that neither the head nor any copy of it names. It reads every backup."""
    history = folder.history
    long_ago = time.time() - SWEEP_AFTER_SECONDS
    aged = [path for path in history.files() if path.stat().st_mtime < long_ago]
    if not aged:
        return []
    backups = [backup.path for backup in folder.backups.newest_first()]
    named: set[str] = set()
    try:
        for head in (folder.head, *folder.conflicted_copies(), *backups):
            for kind, name in _files(history, read_head(head, history), named):
                if kind is Part:
                    history.fetch(Part, name)
    except Refusal:
        return []  # What cannot be read may name anything.
    return [path for path in aged if path.name not in named]


def _files(history: History, saved: SavedCampaign, seen: set[str]) -> Iterator[tuple[Any, str]]:
    """The kind and name of each file not yet in `seen`, as far as the indexes can be read."""

    def under(kind: Any, parts: Iterable[Part]) -> Iterator[tuple[Any, str]]:
        for part in parts:
            if part.name not in seen:
                seen.add(part.name)
                yield (Part if part.depth else kind), part.name
                with suppress(MissingHistory):
                    yield from under(kind, history.fetch(Part, part.name) if part.depth else ())

    for history_log in (saved.steps, saved.events, saved.entries):
        yield from under(history_log.kind, history_log.parts)
