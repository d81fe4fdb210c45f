"""Undone steps that a new command drops: backing them up, and saying how to get them back."""

from contextlib import suppress

from drillyard.base.text import count
from drillyard.campaign.history.segmented_log import MissingHistory
from drillyard.campaign.model.roles import Actor
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.commands.transaction import Transaction
from drillyard.saves.backups import Branch


def back_up_dropped_steps(transaction: Transaction, saved: SavedCampaign) -> str | None:
    """If the transaction drops steps of the saved campaign, back that up. Returns what to tell the GM."""
    kept = min(transaction.branch_points, default=len(saved.steps))
    if kept >= len(saved.steps):  # A script's own steps, if any, which the script still holds.
        return None
    branch = Branch(len(saved.steps) - kept, _days_after(saved, kept))
    backup = transaction.folder.back_up("branched", branch)
    redo = f", then redo {saved.undone}" if saved.undone else ""
    them = "it" if branch.steps == 1 else "them"
    on_top = f". To have {them} on top of this instead: replay" if _can_be_replayed(saved, kept) else ""
    return (
        f"{_cause(transaction.actor)} dropped {count(branch.steps, 'undone step')}. "
        f"To get {them} back: restore {backup.label}{redo}{on_top}"
    )


def _can_be_replayed(saved: SavedCampaign, first: int) -> bool:
    """Steps of an earlier format come before all others, so it is enough to read as far as one command."""
    with suppress(MissingHistory):
        for step in saved.steps.read(range(first, len(saved.steps))):
            if not step.is_amendment:
                return step.is_replayable
    return False


def _cause(actor: Actor) -> str:
    return "That" if actor.is_gm else f"A command from {actor.name}"


def _days_after(saved: SavedCampaign, steps: int) -> int:
    """How many days pass after so many steps, the undone ones included."""
    with suppress(MissingHistory):
        first_day = saved.steps[steps - 1].day if steps else 0
        return max(0, saved.steps[len(saved.steps) - 1].day - first_day)
    return 0
