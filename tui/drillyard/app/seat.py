"""One user at one campaign: their view of it, their commands, and the work that they wait for."""

import asyncio
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

from drillyard.app.host import Host
from drillyard.app.ink import BAD, NOTICE
from drillyard.app.news import Item, News
from drillyard.app.stage import Stage
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.language import Line
from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import Actor
from drillyard.views.campaign_view import CampaignView
from drillyard.forecast.forecast import Forecast
from drillyard.session.open_campaign import Change
from drillyard.rules.model import Training

PROGRESS_SECONDS = 0.1  # A command that takes longer shows its progress, and can be stopped.
# An Escape that was typed ahead is meant for what comes after the job, unless the job takes this long.
TYPED_AHEAD_SECONDS = 0.4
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
                self.view = CampaignView(change.after, self.actor)
                self._chores.clear()
                self._tell_of(change)
                self.on_change()
                for layer in self.stage.layers:
                    layer.refresh()
            self.stage.redraw()

    def _tell_of(self, change: Change) -> None:
        if change.replaced:
            said = (
                f"The save was replaced by another version. It is {self.view.campaign.when(self.view.day)}."
            )
            self.news.items.clear()
            self.news.add(Item(f"Day {self.view.day}", [(said, NOTICE)]))
        else:
            self.news.witness(self.view, change)

    def warn(self, fault: str) -> None:
        self.news.add(Item("Fault", [(fault, BAD)]))
        self.stage.redraw()

    async def issue(self, line: Line) -> Reply:
        if self.pace:
            self.pace()
        latest = (0, 0)
        self.stopping = False

        def watch(done: int, asked: int) -> bool:
            nonlocal latest
            if asked:
                latest = done, asked
            return not self.stopping

        began = time.monotonic()
        work = self.host.execute(line, self.actor, watch)
        try:
            while not work.done():
                await asyncio.wait([work], timeout=PROGRESS_SECONDS)
                if not work.done():
                    self._show_progress(latest, began)
        except asyncio.CancelledError:
            self.stopping = True
            work.cancel()
            raise
        finally:
            self.progress = None
        return work.result()

    async def wait_for(self, is_done: Callable[[], bool], do_a_slice: Callable[[], object]) -> bool:
        """Do idle work at once, for a key that needs its result. False if the user stops it."""
        self.stopping = False
        began = time.monotonic()
        last_shown = began
        try:
            while not (is_done() or self.stopping):
                do_a_slice()
                if time.monotonic() > last_shown + PROGRESS_SECONDS:
                    self._show_progress((0, 0), began)
                    last_shown = time.monotonic()
                await asyncio.sleep(0)
        finally:
            self.progress = None
        return not self.stopping

    def _show_progress(self, progress: tuple[int, int], began: float) -> None:
        self.progress = progress
        if not self.stopping and time.monotonic() > began + TYPED_AHEAD_SECONDS:
            self.stopping = self.stage.take_waiting_stop_key()
        self.stage.paint()

    def stop(self) -> None:
        """End the long job. The keys typed ahead counted on its result, so they go with it."""
        self.stopping = True
        self.stage.drop_waiting_keys()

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

    def forecast(self, campaign: CampaignLookup, training: Training, known: dict[str, Forecast]) -> Forecast | None:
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
