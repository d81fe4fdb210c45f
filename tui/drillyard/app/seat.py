"""One user at one campaign: his view of it, the commands that he issues, and the work that he waits for."""

import asyncio
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

from drillyard.app.host import Host
from drillyard.app.ink import BAD
from drillyard.app.news import Item, News
from drillyard.app.stage import Stage
from drillyard.campaign.campaign import Campaign
from drillyard.campaign.language import Line
from drillyard.campaign.reply import Reply
from drillyard.campaign.roles import Actor
from drillyard.campaign.view import View
from drillyard.forecast.forecast import Forecast
from drillyard.play.game import Change
from drillyard.rules.model import Training

PROGRESS_SECONDS = 0.1  # A command that takes longer shows its progress, and can be stopped.
FORECAST_SECONDS = 0.003  # Of one frame. Forecasts that need more come in a later one.
DONE = object()


class Seat:
    def __init__(
        self, host: Host, stage: Stage, actor: Actor, pace: Callable[[], None] | None = None
    ) -> None:
        """`pace` is called before each command, and refuses one that comes too soon."""
        self.host = host
        self.stage = stage
        self.actor = actor
        self.pace = pace
        self.view = host.game.view(actor)
        self.forecaster = host.gm_forecaster if actor.is_gm else host.player_forecaster
        self.news = News()
        self.on_change: Callable[[], None] = lambda: None
        self.progress: tuple[int, int] | None = None  # Of a long command: done, and asked for.
        self.stopping = False
        self._chores: dict[Any, Iterator[Any]] = {}
        self._wanted: set[Any] = set()
        self._frame_began = 0.0
        host.join(self)

    def changed(self, change: Change | None) -> None:
        with self.stage.guarded():
            if change:
                self.view = View(change.after, self.actor)
                self._chores.clear()
                self.news.witness(self.view, change)
                self.on_change()
                for layer in self.stage.layers:
                    layer.refresh()
            self.stage.redraw()

    def warn(self, fault: str) -> None:
        self.news.add(Item("Fault", [(fault, BAD)]))
        self.stage.redraw()

    async def issue(self, line: Line) -> Reply:
        if self.pace:
            self.pace()
        latest, self.stopping = (0, 0), False

        def watch(done: int, asked: int) -> bool:
            nonlocal latest
            latest = done, asked
            return not self.stopping

        work = self.host.execute(line, self.actor, watch)
        try:
            while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                self.progress = latest
                self.stage.paint()
        except asyncio.CancelledError:
            self.stopping = True
            work.cancel()
            raise
        finally:
            self.progress = None
        return work.result()

    def begin_frame(self) -> None:
        """Idle work that the last frame did not ask for again is dropped."""
        self._chores = {key: work for key, work in self._chores.items() if key in self._wanted}
        self._wanted, self._frame_began = set(), time.perf_counter()

    def later(self, key: Any, work: Callable[[], Iterator[Any]]) -> None:
        """Do something in idle time. The screen is drawn again when it ends, and whenever it yields True."""
        self._wanted.add(key)
        if key not in self._chores:
            self._chores[key] = work()
            self.host.want_idle_time()

    def idle_work(self) -> Iterator[None] | None:
        return self._do_chores() if self._chores else None

    def _do_chores(self) -> Iterator[None]:
        while self._chores:
            key, work = next(iter(self._chores.items()))
            with self.stage.guarded():
                news = next(work, DONE)
                del self._chores[key]
                if news is not DONE:
                    self._chores[key] = work  # To the back, so that a long one holds up no other.
                if news is True or (news is DONE and (not self._chores or self._frame_is_old)):
                    self.stage.redraw()
            yield

    @property
    def _frame_is_old(self) -> bool:
        return time.perf_counter() > self._frame_began + PROGRESS_SECONDS

    def forecast(self, campaign: Campaign, training: Training, known: dict[str, Forecast]) -> Forecast | None:
        """A forecast, if it is ready. Otherwise it is worked out into `known` in idle time."""

        def work() -> Generator[None, None, None]:
            known[training.id] = yield from self.forecaster.of(campaign, training)

        key = (id(known), training.id)
        if training.id not in known:
            started = work()
            if key not in self._chores and time.perf_counter() < self._frame_began + FORECAST_SECONDS:
                next(started, None)
            if training.id not in known:
                self.later(key, lambda: started)
        return known.get(training.id)
