"""What the screens in one process share: a game, its queue of commands, and their idle time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import Protocol

from drillyard.campaign.draft import Watcher
from drillyard.campaign.language import Line
from drillyard.campaign.reply import Reply
from drillyard.campaign.roles import Actor
from drillyard.forecast.forecaster import Forecaster
from drillyard.play.game import Change, Game
from drillyard.play.permissions import authorise

POLL_SECONDS = 0.25
QUIET_SECONDS = 0.02  # After a key or a change, idle work lets its frame go out first.
SLICE_SECONDS = 0.002
PAUSE_SECONDS = 0.0005  # Between slices. A real one, in which the input thread can run.
LONGEST_REPORT = 5_000


class Sitter(Protocol):
    actor: Actor

    def changed(self, change: Change | None) -> None:
        """The campaign has changed, or with None, something about it such as who is connected."""

    def warn(self, fault: str) -> None: ...

    def idle_work(self) -> Iterator[None] | None:
        """What he is waiting for, in short slices."""


class Host:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.sitters: list[Sitter] = []
        self.notice = ""  # For the header, such as where the game is served.
        # What a player's forecast may say differs from the GM's, so they share no cache.
        self.gm_forecaster, self.player_forecaster = Forecaster(), Forecaster()
        # Verbs that act on this process rather than on the campaign.
        self.own_verbs: dict[str, Callable[[Line], Awaitable[Reply]]] = {}
        self.on_closing: list[Callable[[], Awaitable[None]]] = []
        self._loop = asyncio.get_running_loop()
        self._queue = ThreadPoolExecutor(1, "commands")
        self._readers = ThreadPoolExecutor(2, "reports")
        self._wanted = asyncio.Event()
        self._quiet_from = 0.0
        self._tasks = [asyncio.create_task(self._watch_disk()), asyncio.create_task(self._use_idle_time())]
        game.listeners.append(self._hear)
        # The lock's library is slow to import. This keeps that out of the first frame and the first key.
        self._loop.call_later(POLL_SECONDS, self._warm_up)

    def _warm_up(self) -> None:
        with suppress(RuntimeError):  # The host has closed already.
            self._queue.submit(import_module, "filelock")

    def _hear(self, change: Change) -> None:
        self._loop.call_soon_threadsafe(self.tell_all, change)

    def tell_all(self, change: Change | None = None) -> None:
        self.hurry()
        for sitter in list(self.sitters):
            sitter.changed(change)

    def warn(self, fault: str) -> None:
        for sitter in self.sitters:
            if sitter.actor.local:
                sitter.warn(fault)

    def join(self, sitter: Sitter) -> None:
        self.sitters.append(sitter)
        self._loop.call_soon(self.tell_all)

    def leave(self, sitter: Sitter) -> None:
        self.sitters.remove(sitter)
        self._loop.call_soon(self.tell_all)

    def execute(self, line: Line, actor: Actor, watcher: Watcher) -> asyncio.Future[Reply]:
        """Commands that write take their turns in order. A report is written out beside them."""
        if line.command.verb in self.own_verbs:
            authorise(actor, line)
            return asyncio.ensure_future(self.own_verbs[line.command.verb](line))

        def work() -> Reply:
            reply = self.game.execute(line, actor, watcher)
            reply.lines = list(islice(reply.lines, LONGEST_REPORT))
            if len(reply.lines) == LONGEST_REPORT:
                reply.say(f"Only the first {LONGEST_REPORT:,} lines are shown. The shell prints them all.")
            return reply

        return self._loop.run_in_executor(self._queue if line.command.writes else self._readers, work)

    async def _watch_disk(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self.game.is_stale:
                await self._loop.run_in_executor(self._queue, self.game.catch_up)
                self.tell_all()

    def hurry(self) -> None:
        self._quiet_from = time.monotonic() + QUIET_SECONDS

    def want_idle_time(self) -> None:
        self._wanted.set()

    async def _use_idle_time(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            await self._give_each_a_slice()

    async def _give_each_a_slice(self) -> None:
        for sitter in list(self.sitters):
            while (wait := self._quiet_from - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            if sitter in self.sitters and (work := sitter.idle_work()):
                deadline = time.perf_counter() + SLICE_SECONDS
                for _ in work:
                    if time.perf_counter() > deadline:
                        break
                self._wanted.set()
                await asyncio.sleep(PAUSE_SECONDS)

    async def close(self) -> None:
        for ending in self.on_closing:
            await ending()
        self.game.listeners.remove(self._hear)
        for task in self._tasks:
            task.cancel()
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._queue.shutdown(cancel_futures=True)
        self.game.close(tidy=True)
