"""Work that is done between keys, in slices so short that no key waits for it."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from drillyard.session.computation import Computation
from drillyard.session.listener import SessionListener

T = TypeVar("T")

QUIET_SECONDS = 0.02  # After a key or a change, idle work lets its frame go out first.
TURN_SECONDS = 0.002  # For one user.
PAUSE_SECONDS = 0.0005  # Between turns. A real one, in which the input thread can run.
IN_FRAME_SECONDS = 0.012  # For the quick results of one frame, which would flicker if they came later.
REDRAW_SECONDS = 0.1  # While other work goes on, what is ready is shown this often.

# A task yields after each slice: True if it already has more to show.
Task = Iterator[bool | None]


class IdleWork:
    """What one user's screen is waiting for. Each frame must ask again for all that it still needs."""

    def __init__(self, listener: SessionListener, wake: Callable[[], None]) -> None:
        self._listener = listener
        self._wake = wake
        self._tasks: dict[Hashable, Task] = {}
        self._requested: set[Hashable] = set()
        self._frame_began = 0.0
        self._spent_in_frame = 0.0

    @property
    def is_pending(self) -> bool:
        return bool(self._tasks)

    def begin_frame(self) -> None:
        """Drop the tasks that the last frame did not ask for."""
        self._tasks = {key: task for key, task in self._tasks.items() if key in self._requested}
        self._requested = set()
        self._frame_began = time.perf_counter()
        self._spent_in_frame = 0.0

    def request(self, key: Hashable, start: Callable[[], Task]) -> None:
        """Do a task in idle time, unless one with this key is under way. The screen is then drawn again."""
        self._requested.add(key)
        if key not in self._tasks:
            self._tasks[key] = start()
            self._wake()

    def result_of(self, computation: Computation[T]) -> T | None:
        """The result to show now. A quick one is worked out at once, and a slow one in idle time."""
        if computation not in self._tasks and self._spent_in_frame < IN_FRAME_SECONDS:
            began = time.perf_counter()
            computation.do_slice()
            self._spent_in_frame += time.perf_counter() - began
        if not computation.is_finished:
            self.request(computation, computation.slices)
        return computation.result

    def clear(self) -> None:
        self._tasks.clear()

    def do_slice(self) -> None:
        """A fault reaches only this user's screen."""
        try:
            if self._tasks and self._advance_first_task():
                self._listener.redraw()
        except Exception as failure:
            self.clear()
            self._listener.fail(failure)

    def _advance_first_task(self) -> bool:
        """Returns whether the screen should be drawn again."""
        key = next(iter(self._tasks))
        task = self._tasks.pop(key)
        try:
            has_more_to_show = next(task)
        except StopIteration:
            return not self._tasks or self._age_of_frame > REDRAW_SECONDS
        self._tasks[key] = task  # At the back, so that a long one holds up no other.
        return bool(has_more_to_show)

    @property
    def _age_of_frame(self) -> float:
        return time.perf_counter() - self._frame_began


class IdleScheduler:
    """Shares the event loop's idle time among the users of one campaign, in turns."""

    def __init__(self, all_work: Callable[[], list[IdleWork]]) -> None:
        self._all_work = all_work
        self._is_wanted = asyncio.Event()
        self._quiet_from = 0.0
        self._task = asyncio.create_task(self._give_turns())

    def wake(self) -> None:
        self._is_wanted.set()

    def hold_back(self) -> None:
        """A key or a change has come, whose frame goes first."""
        self._quiet_from = time.monotonic() + QUIET_SECONDS

    async def _give_turns(self) -> None:
        while await self._is_wanted.wait():
            self._is_wanted.clear()
            await self._give_each_a_turn()

    async def _give_each_a_turn(self) -> None:
        """A call of its own, so that no variable holds on to a user who has left while nothing is wanted."""
        for work in self._all_work():
            await self._give_turn(work)

    async def _give_turn(self, work: IdleWork) -> None:
        while (wait := self._quiet_from - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if not work.is_pending:
            return
        deadline = time.perf_counter() + TURN_SECONDS
        while work.is_pending and time.perf_counter() <= deadline:
            work.do_slice()
        self.wake()
        await asyncio.sleep(PAUSE_SECONDS)

    def close(self) -> None:
        self._task.cancel()
