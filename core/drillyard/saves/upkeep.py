"""Walking a whole save: to verify it, and to sweep away history that nothing names."""

import time
from collections.abc import Iterable, Iterator

from drillyard.campaign.book import Book
from drillyard.campaign.tape import Part
from drillyard.rules.errors import Refusal
from drillyard.saves.folder import Folder
from drillyard.saves.head import read_head
from drillyard.saves.history import TABLES, History

SWEEP_AFTER_SECONDS = 30 * 24 * 3600


def faults(folder: Folder) -> Iterator[str]:
    """Everything that is wrong with a save, read afresh from the disk."""
    history = History(folder.history.folder)
    try:
        book = read_head(folder.head, history)
    except Refusal as damage:
        yield f"{damage} Try restore."
    else:
        yield from _history_faults(book)
    for backup in folder.backups.newest_first():
        try:
            read_head(backup.path, history)
        except Refusal as damage:
            if backup.reason != "replaced":  # Those keep what a restore replaced, damaged or not.
                yield str(damage)
    for copy in folder.conflicted_copies():
        yield conflict_warning(copy.name)


def conflict_warning(name: str) -> str:
    return f'{name} looks like a cloud drive\'s conflicted copy. Delete it, or bring it in: restore "{name}"'


def _history_faults(book: Book) -> Iterator[str]:
    whole = True
    for tape in (book.steps, book.events, book.entries):
        for stretch in tape.stretches(range(len(tape))):
            if stretch.damage or len(stretch.records) != len(stretch.places):
                whole = False
                lost = f"{TABLES[tape.kind]} {stretch.places.start + 1} to {stretch.places.stop}"
                yield f"{stretch.damage or 'A sealed file is shorter than the head says.'} That loses {lost}."
    if whole and book.mark.steps:
        try:
            if book.at_step(0).at_step(book.mark.steps).state != book.state:
                yield "The state is not the one that its steps lead to. Was it edited by hand?"
        except Refusal as misfit:
            yield str(misfit)


def sweep(folder: Folder) -> None:
    """Under the lock, remove old history files that neither the head nor any copy of it names."""
    old = time.time() - SWEEP_AFTER_SECONDS
    unnamed = {path.name: path for path in folder.history.folder.glob("*") if path.stat().st_mtime < old}
    heads = [
        folder.head,
        *folder.conflicted_copies(),
        *(backup.path for backup in folder.backups.newest_first()),
    ]
    seen: set[str] = set()
    try:
        for head in heads if unnamed else ():
            book = read_head(head, folder.history)
            _collect(folder.history, (*book.steps.parts, *book.events.parts, *book.entries.parts), seen)
    except Refusal:
        return  # What cannot be read may name anything.
    for name in unnamed.keys() - seen:
        unnamed[name].unlink()


def _collect(history: History, parts: Iterable[Part], seen: set[str]) -> None:
    for part in parts:
        if part.name not in seen:
            seen.add(part.name)
            if part.depth:
                _collect(history, history.fetch(Part, part.name), seen)
