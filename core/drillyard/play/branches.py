"""Undone steps that a new command drops: backing them up, and saying how to get them back."""

from contextlib import suppress

from drillyard.campaign.book import Book
from drillyard.campaign.roles import Actor
from drillyard.campaign.tape import MissingHistory
from drillyard.play.desk import Desk
from drillyard.rules.wording import count
from drillyard.saves.backups import Branch


def back_up_dropped_steps(desk: Desk, saved: Book) -> str | None:
    """If the transaction drops steps of the saved book, back that up. Returns what to tell the GM."""
    kept = min(desk.branch_points, default=len(saved.steps))
    if kept >= len(saved.steps):  # A script's own steps, if any, which the script still holds.
        return None
    branch = Branch(len(saved.steps) - kept, _days_after(saved, kept))
    backup = desk.folder.back_up("branched", branch)
    redo = f", then redo {saved.undone}" if saved.undone else ""
    them = "it" if branch.steps == 1 else "them"
    return (
        f"{_cause(desk.actor)} dropped {count(branch.steps, 'undone step')}. "
        f"To get {them} back: restore {backup.label}{redo}"
    )


def _cause(actor: Actor) -> str:
    return "That" if actor.is_gm else f"A command from {actor.name}"


def _days_after(book: Book, steps: int) -> int:
    """How many days pass after so many steps, the undone ones included."""
    with suppress(MissingHistory):
        first_day = book.steps[steps - 1].day if steps else 0
        return max(0, book.steps[len(book.steps) - 1].day - first_day)
    return 0
