"""What the screens in one process share: a game, its queue of commands, and their idle time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from drillyard.app.jobs import Jobs
from drillyard.campaign.draft import ProgressCallback
from drillyard.campaign.language import Line
from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import Actor
from drillyard.forecast.forecaster import Forecaster
from drillyard.session.open_campaign import Change, OpenCampaign
from drillyard.commands.permissions import authorise
from drillyard.saves.locations import remember

POLL_SECONDS = 0.25
QUIET_SECONDS = 0.02  # After a key or a change, idle work lets its frame go out first.
SLICE_SECONDS = 0.002
PAUSE_SECONDS = 0.0005  # Between slices. A real one, in which the input thread can run.


class Sitter(Protocol):
    actor: Actor

    def changed(self, change: Change | None) -> None:
        """The campaign has changed, or with None, something about it such as who is connected."""

    def warn(self, fault: str) -> None: ...

    def idle_work(self) -> Iterator[None] | None:
        """What this user is waiting for, in short slices."""


class Host:
    """One open campaign, and the users who are at it."""

    def __init__(self, game: OpenCampaign) -> None:
        self.game = game
        self.sitters: list[Sitter] = []
        self.notice = ""  # For the header, such as where the game is served.
        # What a player's forecast may say differs from the GM's, so they share no cache.
        self.gm_forecaster = Forecaster()
        self.player_forecaster = Forecaster()
        # Verbs that act on this process rather than on the campaign.
        self.own_verbs: dict[str, Callable[[Line], Awaitable[Reply]]] = {}
        self.on_closing: list[Callable[[], Awaitable[None]]] = []
        self.warnings = game.warnings()  # About the save, for GMs only.
        self.on_save_trouble: Callable[[str], object] = lambda text: None  # For a GM who has no screen.
        self._dismissed: set[tuple[Actor, str]] = set()
        self._damage = ""
        self._loop = asyncio.get_running_loop()
        self._jobs = Jobs(game)
        self._disk = ThreadPoolExecutor(1, "disk")
        self._wanted = asyncio.Event()
        self._quiet_from = 0.0
        self._tasks = [asyncio.create_task(self._watch_disk()), asyncio.create_task(self._use_idle_time())]
        game.listeners.append(self._hear)
        remember(game.folder.path)
        self._loop.call_later(POLL_SECONDS, self._jobs.warm_up)  # After the first frame.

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

    def warnings_for(self, actor: Actor) -> list[str]:
        """The warnings about the save that this user may see, and has not dismissed."""
        if not actor.is_gm:
            return []
        return [warning for warning in self.warnings if (actor, warning) not in self._dismissed]

    def dismiss(self, actor: Actor, warning: str) -> None:
        self._dismissed.add((actor, warning))

    def execute(self, line: Line, actor: Actor, watcher: ProgressCallback) -> asyncio.Future[Reply]:
        if line.command.verb in self.own_verbs:
            authorise(actor, line)
            return asyncio.ensure_future(self.own_verbs[line.command.verb](line))
        return asyncio.ensure_future(self._jobs.run(line, actor, watcher))

    async def _watch_disk(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                warnings = await self._loop.run_in_executor(self._disk, self._look_at_disk)
            except Exception as bug:  # The watch must go on, or a lost save would pass unnoticed.
                fault = f"Drillyard has a bug, and cannot read the save: {bug!r}"
                warnings = list(dict.fromkeys([*self.warnings, fault]))
            self._tell_of_trouble(warnings)

    def _look_at_disk(self) -> list[str]:
        if self.game.is_stale:
            self.game.catch_up()
        return self.game.warnings()

    def _tell_of_trouble(self, warnings: list[str]) -> None:
        damage = str(self.game.damage or "")
        if warnings == self.warnings and damage == self._damage:
            return
        for text in filter(None, [*warnings, damage]):
            if text not in (*self.warnings, self._damage):
                self.on_save_trouble(text)
        self.warnings = warnings
        self._damage = damage
        self._dismissed = {(actor, warning) for actor, warning in self._dismissed if warning in warnings}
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
        self._jobs.close()
        self._disk.shutdown()
        self.game.close(tidy=True)
        self._tell_of_trouble(self.game.warnings())
