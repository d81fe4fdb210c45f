"""Which commits led to a head. It tells a later head from an older or a rival one, without any clock."""

from typing import Annotated

from msgspec import Meta

from drillyard.base.frozen import Frozen

SERIES_KEPT = 200

CommitNumber = Annotated[int, Meta(ge=0, lt=2**62)]


class Lineage(Frozen, frozen=True):
    """Commits are numbered in order. A series is those that one process made with none in between."""

    series: dict[str, CommitNumber] = {}  # The last commit of each, under the series' random name.
    forgotten: CommitNumber = 0  # Series that ended at or before this commit are no longer listed.

    @property
    def number(self) -> int:
        """The number of the head's own commit."""
        return max([self.forgotten, *self.series.values()])

    def includes(self, other: "Lineage") -> bool:
        """Whether the other head's commit is one of those that led to this head."""
        number = other.number
        if number <= self.forgotten:
            return True
        latest = [name for name, last in other.series.items() if last == number]
        return any(self.series.get(name, 0) >= number for name in latest)

    def joined(self, other: "Lineage") -> "Lineage":
        """A lineage that includes both."""
        series = dict(self.series)
        for name, last in other.series.items():
            series[name] = max(last, series.get(name, 0))
        return Lineage(series, max(self.forgotten, other.forgotten))

    def with_commit(self, series_name: str) -> "Lineage":
        """The lineage of the next head."""
        series = self.series | {series_name: self.number + 1}
        forgotten = self.forgotten
        while len(series) > SERIES_KEPT:
            oldest = min(series, key=series.__getitem__)
            forgotten = max(forgotten, series.pop(oldest))
        return Lineage(series, forgotten)
