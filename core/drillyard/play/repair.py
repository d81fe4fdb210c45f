"""Looking after the save itself: verifying it, restoring a backup, and replacing the seed."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from drillyard.campaign.book import Book, Proposal
from drillyard.campaign.language import command
from drillyard.campaign.reply import Reply
from drillyard.play.desk import Desk
from drillyard.rules.errors import Refusal, suggestion
from drillyard.rules.params import Given, name_param
from drillyard.rules.values import NAME, Whole
from drillyard.rules.wording import count, listing
from drillyard.saves.backups import REASONS, Backup
from drillyard.saves.displaced import extent
from drillyard.saves.head import Meta, Origin, SavedHead, load_head, read_origin
from drillyard.saves.storage import NewerSave, NoRoom
from drillyard.saves.upkeep import faults

SEED_BYTES = 16
BACKUP = name_param(
    "BACKUP",
    NAME,
    "Its number in backups, or its label, such as b12. The latest that differs if left out.",
    required=False,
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


class Version(NamedTuple):
    """A version of the campaign that can be restored."""

    head: SavedHead
    description: str
    is_rival: bool  # It was played apart from the present one, so it may hold proposals new to that.


def _read(desk: Desk, path: Path) -> SavedHead | None:
    try:
        return load_head(path, desk.folder.history)
    except Refusal:
        return None


def _summary(backup: Backup, head: SavedHead | None) -> str:
    holds = extent(head.book) if head else "damaged"
    label = f" ({backup.label})" if backup.serial else ""
    return f"{backup.taken.astimezone():%Y-%m-%d %H:%M:%S}, {REASONS[backup.reason]}: {holds}{label}"


@command("backups", "List the backups, newest first.", works_on="desk", read_only=True)
def backups(desk: Desk, given: Given) -> Reply:
    def lines() -> Iterator[str]:
        for number, backup in enumerate(desk.folder.backups.newest_first(), 1):
            yield f"{number:>3}  {_summary(backup, _read(desk, backup.path))}"

    return Reply(list(lines()) or ["There are no backups yet."])


def _version_in(backup: Backup, head: SavedHead) -> Version:
    return Version(head, _summary(backup, head), is_rival=backup.reason == "displaced")


def _choose(desk: Desk, name: str | None) -> Version:
    folder = desk.folder
    kept = folder.backups.newest_first()
    copies = {path.name: path for path in folder.conflicted_copies()}
    if name in copies:
        return Version(load_head(copies[name], folder.history), name, is_rival=True)
    if name and (backup := _backup_called(name, kept, list(copies))):
        return _version_in(backup, load_head(backup.path, folder.history))
    for backup in kept:
        head = _read(desk, backup.path)
        if head and _differs(head.book, desk.loaded):
            return _version_in(backup, head)
    raise Refusal("There is no readable backup that differs from the campaign.")


def _differs(book: Book, present: Book | Refusal) -> bool:
    return isinstance(present, Refusal) or (book.state, book.mark) != (present.state, present.mark)


def _backup_called(name: str, kept: list[Backup], copies: list[str]) -> Backup | None:
    """A backup by its label, its file's name or its place in the list. None if there are no backups."""
    named = [backup for backup in kept if name.casefold() in (backup.label, backup.path.name)]
    if len({backup.path.read_bytes() for backup in named}) > 1:  # Two machines share the folder.
        files = listing((backup.path.name for backup in named), "or")
        raise Refusal(f"Several backups are called {name}. Give its number in backups, or one of: {files}")
    if named:
        return named[0]
    if re.fullmatch(r"b[0-9]+", name.casefold()):
        raise Refusal(f"No backup is called {name}. Try backups.")
    if name.casefold().endswith(".json"):
        known = [*copies, *(backup.path.name for backup in kept)]
        advice = suggestion(name, known, "Try backups.")
        raise Refusal(f"No backup or conflicted copy is called {name}.{advice}")
    if not kept:
        return None
    number = name_param(BACKUP.name, Whole(1, len(kept)), "").read(name)
    return kept[number - 1]


def _latest_head(desk: Desk) -> SavedHead | None:
    """The head, or if that cannot be read, the newest backup that can."""
    paths = [desk.folder.head, *(backup.path for backup in desk.folder.backups.newest_first())]
    return next(filter(None, (_read(desk, path) for path in paths)), None)


def _latest_seed(desk: Desk, chosen: SavedHead, present: SavedHead) -> str:
    """The seed that was set last, in any version. An older one may be one that players have seen."""
    backups = (read_origin(backup.path) for backup in desk.folder.backups.newest_first())
    versions: list[Meta | Origin] = [present.meta, *filter(None, backups), chosen.meta]
    own = [each for each in versions if each.identity == chosen.meta.identity]
    return max(own, key=lambda each: each.seeded).seed


def _with_waiting_proposals(chosen: Version, present: SavedHead) -> Book:
    """The chosen book, with the proposals that nobody has answered. Like undo, a restore drops none."""
    book = chosen.head.book
    lineage = chosen.head.meta.lineage
    is_later = lineage.number > present.meta.lineage.number and lineage.includes(present.meta.lineage)
    if is_later or book.identity != present.book.identity:
        return book
    waiting = list(present.book.proposals)
    last_number = max(book.proposed, present.book.proposed)
    if chosen.is_rival or not present.meta.lineage.includes(lineage):
        known = {(each.by, each.line) for each in waiting}
        for proposal in book.proposals:
            if (proposal.by, proposal.line) not in known:
                last_number += 1
                waiting.append(Proposal(last_number, proposal.by, proposal.line))
    return replace(book, proposals=tuple(waiting), proposed=last_number)


@command(
    "restore",
    "Bring back a backup. What it replaces becomes a backup too.",
    works_on="desk",
    names=(BACKUP,),
    in_scripts=False,
)
def restore(desk: Desk, given: Given) -> Reply:
    if isinstance(desk.loaded, NewerSave | NoRoom):
        raise desk.loaded
    chosen = _choose(desk, given.get(BACKUP))
    present = _latest_head(desk) or chosen.head
    book = replace(_with_waiting_proposals(chosen, present), seed=_latest_seed(desk, chosen.head, present))
    reply = Reply([f"Restored {chosen.description}."])
    if desk.folder.head.exists():
        replaced = desk.folder.back_up("replaced")
        way_back = f" To return to it: restore {replaced.label}" if isinstance(desk.loaded, Book) else ""
        reply.say(f"What it replaced is now among the backups.{way_back}")
    desk.folder.was_edited |= chosen.head.meta.edited
    desk.book = book
    return reply
