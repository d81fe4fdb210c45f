"""A result that takes long, such as a forecast, and so is worked out a slice at a time."""

import time
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from drillyard.base.errors import Refusal
from drillyard.forecast.incremental_work import Sliced
from drillyard.session.viewpoint import Viewpoint

T = TypeVar("T")


class Computation(Generic[T]):
    """It starts again whenever the campaign changes.

    After a change that its user may not see, the earlier result stays until the new one is ready.
    Otherwise even its absence would tell a player that something had happened.
    """

    def __init__(self, viewpoint: Viewpoint, start: Callable[[], Sliced[T]]) -> None:
        """`start` is called at once, so that a refusal reaches whoever can still correct the request."""
        self._viewpoint = viewpoint
        self._start = start
        self._saved = viewpoint.saved
        self._visible_changes = viewpoint.visible_changes
        self._work: Sliced[T] | None = start()
        self._result: T | None = None
        self._so_far: T | None = None
        self._refusal: str | None = None
        self._is_finished = False

    @property
    def result(self) -> T | None:
        self._follow_campaign()
        return self._result

    @property
    def so_far(self) -> T | None:
        """A part of the result, if the work has reported one."""
        self._follow_campaign()
        return self._so_far

    def report(self, so_far: T) -> None:
        self._so_far = so_far

    @property
    def refusal(self) -> str | None:
        """Why there is no result, since a change to the campaign."""
        self._follow_campaign()
        return self._refusal

    @property
    def has_answer(self) -> bool:
        """Whether there is a result or a refusal to show, even while its replacement is worked out."""
        return self.result is not None or self.refusal is not None

    @property
    def is_finished(self) -> bool:
        self._follow_campaign()
        return self._is_finished

    def do_slice(self) -> None:
        if self.is_finished:
            return
        try:
            self._work = self._work or self._start()
            next(self._work)
        except StopIteration as end:
            self._finish(end.value, None)
        except Refusal as refusal:
            self._finish(None, str(refusal))

    def work_until_shown(self, most_seconds: float) -> None:
        """Work without a pause until there is something to show, or the time is up."""
        deadline = time.perf_counter() + most_seconds
        while not (self.is_finished or self.so_far) and time.perf_counter() < deadline:
            self.do_slice()

    def slices(self) -> Iterator[bool]:
        """Each says whether more has been reported. Dropping this loses none of the work done so far."""
        told = self._so_far
        self.do_slice()
        while not self.is_finished:
            has_more = self._so_far is not told
            told = self._so_far
            yield has_more
            self.do_slice()

    def _finish(self, result: T | None, refusal: str | None) -> None:
        self._result = result
        self._refusal = refusal
        self._is_finished = True

    def _follow_campaign(self) -> None:
        viewpoint = self._viewpoint
        if viewpoint.saved is self._saved:
            return
        self._saved = viewpoint.saved
        self._work = None
        self._is_finished = False
        if viewpoint.visible_changes != self._visible_changes:
            self._visible_changes = viewpoint.visible_changes
            self._result = None
            self._so_far = None
            self._refusal = None
