"""A store for a history that will be thrown away, so that trying out a change writes no file."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import count
from typing import Any, TypeVar

from drillyard.campaign.history.segmented_log import MissingHistory, Part, SegmentStore

T = TypeVar("T")

PREFIX = "scratch "
SEGMENTS_KEPT = 32  # Of each kind. No command looks further back, and a long replay must not fill memory.


class ScratchStore:
    """It reads what another store holds, and keeps new segments in memory."""

    def __init__(self, lasting: SegmentStore) -> None:
        self._lasting = lasting
        self._numbers = count()
        self._segments: dict[str, Sequence[Any]] = {}
        self._names: dict[type, deque[str]] = defaultdict(deque)

    def seal(self, kind: type[T], records: Sequence[T]) -> str:
        name = f"{PREFIX}{next(self._numbers)}"
        self._segments[name] = records
        names = self._names[kind]
        names.append(name)
        if kind is not Part and len(names) > SEGMENTS_KEPT:
            del self._segments[names.popleft()]
        return name

    def fetch(self, kind: type[T], name: str) -> Sequence[T]:
        if not name.startswith(PREFIX):
            return self._lasting.fetch(kind, name)
        if name not in self._segments:
            raise MissingHistory("A preview keeps only the latest history.")
        return self._segments[name]
