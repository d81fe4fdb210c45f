"""What a migration learned from the whole of an old history, and needs again for each old file."""

from collections.abc import Mapping
from typing import Any

from drillyard.base.frozen import Frozen


class Hindsight(Frozen, frozen=True):
    """History files are never rewritten, so the head keeps this. It grows with the roster, not with time.

    A step is known by the length of the log after it.
    """

    systems: Mapping[str, str] = {}  # Of each character that there has ever been.
    bearers: Mapping[str, str] = {}  # The character of each name that only one has had.
    made_up_for: Mapping[str, Mapping[str, str]] = {}  # Whose sheet needed a new skill, by its key and day.
    of_lost_origin: tuple[str, ...] = ()  # The keys of skills whose defining step cannot be read.
    # For some steps, each definition's `hidden_by` before and after.
    hiding: Mapping[str, Mapping[str, tuple[str, str]]] = {}
    departures: Mapping[str, int] = {}  # The step that removed each character.
    waiting_at_departures: Mapping[str, list[dict[str, Any]]] = {}  # Where one of the rolls was theirs.
