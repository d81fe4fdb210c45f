"""The history on the other side of an amendment, which undo or redo brings back."""

from collections.abc import Iterator
from typing import TypeVar

from drillyard.base.frozen import Frozen
from drillyard.campaign.history.segmented_log import Part, SegmentedLog, SegmentStore, part_for

T = TypeVar("T")


class SealedLog(Frozen, frozen=True):
    """A whole log, as the names of its files. Most of them are shared with the log in use."""

    parts: tuple[Part, ...] = ()
    tail: Part | None = None

    @classmethod
    def of(cls, log: SegmentedLog[T]) -> "SealedLog":
        return cls(log.parts, part_for(log.store, log.kind, log.tail) if log.tail else None)

    def opened(self, kind: type[T], store: SegmentStore) -> SegmentedLog[T]:
        tail = store.fetch(kind, self.tail.name) if self.tail else ()
        return SegmentedLog(kind, store, self.parts, tuple(tail))


class OtherHistory(Frozen, frozen=True):
    """The three logs, and the index of the amendment among the steps."""

    steps: SealedLog
    events: SealedLog
    entries: SealedLog
    amendment: int

    def all_parts(self) -> Iterator[Part]:
        for log in (self.steps, self.events, self.entries):
            yield from log.parts
            if log.tail:
                yield log.tail
