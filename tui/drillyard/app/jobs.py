"""The threads on which commands run, away from the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from itertools import islice

from drillyard.campaign.draft import ProgressCallback
from drillyard.campaign.language import Line
from drillyard.commands.reply import Reply
from drillyard.campaign.model.roles import Actor
from drillyard.base.stopping import STOPPED, stop_if_asked, stoppable
from drillyard.session.open_campaign import OpenCampaign, may_write
from drillyard.session.stop_request import wants_to_stop
from drillyard.base.errors import Refusal

LONGEST_REPORT = 5_000
STOP_CHECK_SECONDS = 0.02


class Jobs:
    """Commands that write take their turns in order. Each report has a thread, so it holds up nobody."""

    def __init__(self, game: OpenCampaign) -> None:
        self.game = game
        self._writer = ThreadPoolExecutor(1, "commands")
        self._closed = False

    def warm_up(self) -> None:
        """The lock's library is slow to import. This keeps that out of the first key."""
        if not self._closed:
            self._writer.submit(import_module, "filelock")

    async def run(self, line: Line, actor: Actor, watcher: ProgressCallback) -> Reply:
        if may_write(line, actor):
            job = self._writer.submit(self._write, line, actor, watcher)
        else:
            job = _in_new_thread(lambda: self._read(line, actor, watcher))
        result = asyncio.wrap_future(job)
        try:
            while not result.done():
                await asyncio.wait([result], timeout=STOP_CHECK_SECONDS)
                # A job that has begun cannot be cancelled, and stops by itself.
                if wants_to_stop(watcher) and job.cancel():
                    raise Refusal(STOPPED)
        finally:
            result.cancel()
        return result.result()

    def _write(self, line: Line, actor: Actor, watcher: ProgressCallback) -> Reply:
        seed = self.game.book.seed
        reply = _written_out(self.game.execute(line, actor, watcher))
        if self.game.book.seed != seed:
            self.game.back_up_play()  # Or after a crash, a restore might find only the old seed.
        return reply

    def _read(self, line: Line, actor: Actor, watcher: ProgressCallback) -> Reply:
        # Most of a report's work is done as its lines are read.
        with stoppable(lambda: self._closed or wants_to_stop(watcher)):
            return _written_out(self.game.execute(line, actor, watcher))

    def close(self) -> None:
        """Wait for the command that is writing, and drop the rest."""
        self._closed = True
        self._writer.shutdown(cancel_futures=True)


def _written_out(reply: Reply) -> Reply:
    if not isinstance(reply.lines, list):
        lines = []
        for line in islice(reply.lines, LONGEST_REPORT + 1):
            stop_if_asked()
            lines.append(line)
        reply.lines = lines
    if len(reply.lines) > LONGEST_REPORT:
        cut = f"Only the first {LONGEST_REPORT:,} lines are shown. The shell prints them all."
        reply.lines = [*reply.lines[:LONGEST_REPORT], cut]
    return reply


def _in_new_thread(work: Callable[[], Reply]) -> Future[Reply]:
    job: Future[Reply] = Future()
    job.set_running_or_notify_cancel()

    def run() -> None:
        try:
            job.set_result(work())
        except Exception as error:
            job.set_exception(error)

    threading.Thread(target=run, name="report").start()
    return job
