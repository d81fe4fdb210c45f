"""Looking after the save itself: verifying it, restoring a backup, and replacing the seed."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from drillyard.campaign.book import Book
from drillyard.campaign.language import command
from drillyard.campaign.reply import Reply
from drillyard.play.desk import Desk
from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.params import Given, name_param
from drillyard.rules.values import NAME, Whole
from drillyard.rules.wording import count
from drillyard.saves.backups import REASONS, Backup
from drillyard.saves.head import read_head
from drillyard.saves.storage import NewerSave
from drillyard.saves.upkeep import faults

SEED_BYTES = 16
BACKUP = name_param(
    "BACKUP", NAME, "Its number in backups. The latest that differs if left out.", required=False
)


def fresh_seed() -> str:
    return os.urandom(SEED_BYTES).hex()


def is_guessable(seed: str) -> bool:
    return len(seed) < 2 * SEED_BYTES or seed.isdigit()


@command("reseed", "Replace the dice's secret seed. Undo does not bring the old one back.", works_on="desk")
def reseed(desk: Desk, given: Given) -> Reply:
    desk.book = replace(desk.book, seed=fresh_seed())
    return Reply(["The dice have a new secret seed."])


@command(
    "verify",
    "Check the whole save, history included.",
    works_on="desk",
    access="local",
    in_scripts=False,
    read_only=True,
)
def verify(desk: Desk, given: Given) -> Reply:
    if found := list(faults(desk.folder)):
        return Reply(found, [{"faults": found}], failed=True)
    mark = desk.book.mark
    sound = f"The save is sound: {count(mark.steps, 'step')} and {count(mark.events, 'event')}."
    return Reply([sound], [{"faults": []}])


def _read(desk: Desk, path: Path) -> Book | None:
    try:
        return read_head(path, desk.folder.history)
    except Refusal:
        return None


def _summary(backup: Backup, book: Book | None) -> str:
    holds = f"day {book.state.day}, {count(book.mark.steps, 'step')}" if book else "damaged"
    return f"{backup.taken.astimezone():%Y-%m-%d %H:%M:%S}, {REASONS[backup.reason]}: {holds}"


@command("backups", "List the backups, newest first.", works_on="desk", read_only=True)
def backups(desk: Desk, given: Given) -> Reply:
    def lines() -> Iterator[str]:
        for number, backup in enumerate(desk.folder.backups.newest_first(), 1):
            yield f"{number:>3}  {_summary(backup, _read(desk, backup.path))}"

    return Reply(list(lines()) or ["There are no backups yet."])


def _choose(desk: Desk, name: str | None) -> tuple[Book, str]:
    folder, present = desk.folder, desk.loaded
    kept = folder.backups.newest_first()
    copies = {path.name: path for path in (*folder.conflicted_copies(), *(backup.path for backup in kept))}
    if name in copies:
        return read_head(copies[name], folder.history), name
    if name and name.casefold().endswith(".json"):
        raise Refusal(
            f"No backup or conflicted copy is called {name}.{suggestion(name, copies, 'Try backups.')}"
        )
    if name and kept:
        backup = kept[name_param(BACKUP.name, Whole(1, len(kept)), "").read(name) - 1]
        return (chosen := read_head(backup.path, folder.history)), _summary(backup, chosen)
    for backup in kept:
        book = _read(desk, backup.path)
        if book and (
            isinstance(present, Refusal) or (book.state, book.mark) != (present.state, present.mark)
        ):
            return book, _summary(backup, book)
    raise Refusal("There is no readable backup that differs from the campaign.")


@command(
    "restore",
    "Bring back a backup. What it replaces becomes a backup too.",
    works_on="desk",
    names=(BACKUP,),
    in_scripts=False,
)
def restore(desk: Desk, given: Given) -> Reply:
    if isinstance(desk.loaded, NewerSave):
        raise desk.loaded
    book, which = _choose(desk, given.get(BACKUP))
    kept = ["What it replaced is now among the backups."] if desk.folder.head.exists() else []
    desk.folder.back_up("replaced")
    # An older seed may be one that players have seen.
    desk.book = replace(book, seed=desk.loaded.seed) if isinstance(desk.loaded, Book) else book
    return Reply([f"Restored {which}.", *kept])
