"""The timeline for a screen, which is shown bit by bit as it is worked out."""

from drillyard.forecast.incremental_work import Sliced
from drillyard.forecast.timeline import Timeline
from drillyard.forecast.timeline_making import outline_of, timeline_of
from drillyard.session.computation import Computation
from drillyard.session.viewpoint import Viewpoint


class TimelineComputation(Computation[Timeline]):
    """It always has something to show."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        super().__init__(viewpoint, self._work_out)

    def _work_out(self) -> Sliced[Timeline]:
        lookup = self._viewpoint.lookup
        return (yield from timeline_of(self._viewpoint.forecaster, lookup, lookup.roster(), self.report))

    @property
    def latest(self) -> Timeline:
        if shown := self.result or self.so_far:
            return shown
        lookup = self._viewpoint.lookup
        outline = outline_of(lookup, lookup.roster())
        self.report(outline)
        return outline
