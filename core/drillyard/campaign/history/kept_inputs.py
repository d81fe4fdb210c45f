"""What a step took from outside the campaign, in a history file of its own, so that the head stays small."""

import zlib
from collections.abc import Mapping

from drillyard.base.errors import Refusal
from drillyard.base.frozen import Frozen
from drillyard.campaign.history.segmented_log import SegmentStore

MOST_BYTES = 128 * 2**20  # Written as text, this still fits in one file of a save.
FASTEST = 1


class KeptInput(Frozen, frozen=True):
    """One file, date or the like."""

    key: str
    compressed: bytes


def seal_inputs(store: SegmentStore, taken: Mapping[str, bytes]) -> str:
    """The name of the file that keeps them. Empty if there are none."""
    kept = [KeptInput(key, zlib.compress(content, FASTEST)) for key, content in taken.items()]
    if sum(len(each.compressed) for each in kept) > MOST_BYTES:
        raise Refusal(f"One command can keep {MOST_BYTES // 2**20} MiB of files at most. Give fewer at once.")
    return store.seal(KeptInput, kept) if kept else ""


def fetch_inputs(store: SegmentStore, name: str) -> dict[str, bytes]:
    kept = store.fetch(KeptInput, name) if name else ()
    return {each.key: zlib.decompress(each.compressed) for each in kept}
