"""Saving where a report ended, once its file is written and the campaign may already have gone on."""

from dataclasses import replace

from drillyard.base.errors import Refusal
from drillyard.campaign.saved_campaign import SavedCampaign

MARK_LOCK_SECONDS = 2  # The file is written, so a long wait would only keep the GM from hearing of it.


def with_marks_of(present: SavedCampaign, before: SavedCampaign, reported: SavedCampaign) -> SavedCampaign:
    """The present campaign, with the marks that a command moved between `before` and `reported`."""
    if not _has_history_of(present, reported):
        raise Refusal("The campaign was taken back or replaced meanwhile.")
    moved = {
        name: mark for name, mark in reported.report_marks.items() if before.report_marks.get(name) != mark
    }
    return replace(present, report_marks={**present.report_marks, **moved})


def _has_history_of(present: SavedCampaign, earlier: SavedCampaign) -> bool:
    """Whether the step at which the earlier one stood is still among the present one's."""
    steps = earlier.in_force.steps
    if present.identity != earlier.identity or len(present.steps) < steps:
        return False
    if present.steps is earlier.steps or steps == 0:
        return True
    return present.steps[steps - 1] == earlier.steps[steps - 1]


def mark_not_saved(error: OSError | Refusal) -> str:
    """What to tell the GM, whose report is none the worse for it."""
    cause = f" ({error.strerror})" if isinstance(error, OSError) else ""
    return (
        f"Where this report ends could not be saved{cause}. The next may repeat it, unless you give since=."
    )
