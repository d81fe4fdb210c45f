"""A list of records that only grows at its end, and keeps all but the newest on a shelf."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Generic, Protocol, TypeVar

from msgspec import Meta

from drillyard.campaign.patch import weight
from drillyard.campaign.records import Step
from drillyard.campaign.stopping import stop_if_asked
from drillyard.rules.errors import Refusal
from drillyard.rules.model import Value

T = TypeVar("T")

SEGMENT_RECORDS = 500
INDEX_PARTS = 32


class Part(Value, frozen=True):
    """The first `count` records under a sealed file: a segment, or at a depth above 0 an index of parts."""

    name: str
    count: Annotated[int, Meta(gt=0)]
    depth: int = 0


class MissingHistory(Refusal):
    """A sealed file is absent or damaged."""


class Shelf(Protocol):
    def seal(self, kind: type[T], records: Sequence[T]) -> str: ...

    def fetch(self, kind: type[T], name: str) -> Sequence[T]: ...


@dataclass(frozen=True)
class Stretch(Generic[T]):
    """Consecutive records, or the reason why those places cannot be read."""

    places: range
    records: Sequence[T]
    damage: MissingHistory | None = None


@dataclass(frozen=True)
class Tape(Generic[T]):
    kind: type[T]
    shelf: Shelf
    parts: tuple[Part, ...] = ()
    tail: tuple[T, ...] = ()

    def __len__(self) -> int:
        return sum([part.count for part in self.parts]) + len(self.tail)

    def __getitem__(self, place: int) -> T:
        stretch = self.stretch_at(place)
        if stretch.damage:
            raise stretch.damage
        return stretch.records[place - stretch.places.start]

    def stretch_at(self, place: int) -> Stretch[T]:
        """The segment, or the tail, that holds this place."""
        stop_if_asked()  # Every long walk through history passes here.
        parts: Sequence[Part] = self.parts
        start, stop = 0, len(self) - len(self.tail)
        if place >= stop:
            return Stretch(range(stop, stop + len(self.tail)), self.tail)
        try:
            while True:
                for part in parts:
                    if place < start + part.count:
                        break
                    start += part.count
                stop = min(stop, start + part.count)
                if not part.depth:
                    records = self.shelf.fetch(self.kind, part.name)
                    _check_length(part, len(records))
                    return Stretch(range(start, stop), records[: stop - start])
                parts = self.shelf.fetch(Part, part.name)
                _check_length(part, sum([each.count for each in parts]))
        except MissingHistory as damage:
            return Stretch(range(start, stop), (), damage)

    def stretches(self, places: range, *, backward: bool = False) -> Iterator[Stretch[T]]:
        """The segments that cover `places`, each trimmed to them."""
        while places:
            whole = self.stretch_at(places[-1] if backward else places[0])
            start, stop = max(places.start, whole.places.start), min(places.stop, whole.places.stop)
            offset = whole.places.start
            yield Stretch(range(start, stop), whole.records[start - offset : stop - offset], whole.damage)
            places = range(places.start, start) if backward else range(stop, places.stop)

    def cut(self, length: int) -> "Tape[T]":
        """The first `length` records. No file is read or changed."""
        parts = []
        for part in self.parts:
            if length > 0:
                parts.append(Part(part.name, min(length, part.count), part.depth))
            length -= part.count
        return replace(self, parts=tuple(parts), tail=self.tail[: max(0, length)])

    def extended(self, records: Sequence[T]) -> "Tape[T]":
        if not records:
            return self
        parts, tail = list(self.parts), (*self.tail, *records)
        while tail and _weight(tail) >= SEGMENT_RECORDS:
            sealed, tail = tail[:SEGMENT_RECORDS], tail[SEGMENT_RECORDS:]
            parts.append(Part(self.shelf.seal(self.kind, sealed), len(sealed)))
            while len(last := parts[-INDEX_PARTS:]) == INDEX_PARTS and last[0].depth == last[-1].depth:
                count = sum(part.count for part in last)
                parts[-INDEX_PARTS:] = [Part(self.shelf.seal(Part, last), count, last[0].depth + 1)]
        return replace(self, parts=tuple(parts), tail=tail)


def _check_length(part: Part, held: int) -> None:
    if held < part.count:
        raise MissingHistory(f"{part.name} holds {held:,} records, not {part.count:,}.")


def _weight(records: Sequence[Any]) -> int:
    return sum([weight(step.patch) for step in records]) if isinstance(records[0], Step) else len(records)
