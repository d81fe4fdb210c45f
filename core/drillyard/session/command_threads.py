"""The threads on which commands run, away from the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from itertools import islice

from drillyard.base.errors import Refusal
from drillyard.base.stopping import STOPPED, stop_if_asked, stoppable
from drillyard.campaign.draft import ProgressCallback
from drillyard.campaign.model.roles import Actor
from drillyard.commands.declaration import Invocation
from drillyard.commands.permissions import may_write
from drillyard.commands.reply import Reply
from drillyard.session.open_campaign import OpenCampaign
from drillyard.session.stop_request import wants_to_stop

LONGEST_REPORT = 5_000
STOP_CHECK_SECONDS = 0.02


class CommandThreads:
    """Commands that write take their turns in order. Each report has a thread, so it holds up nobody."""

    def __init__(self, campaign: OpenCampaign) -> None:
        self._campaign = campaign
        self._writer = ThreadPoolExecutor(1, "commands")
        self._is_closed = False

    def warm_up(self) -> None:
        """The lock's library is slow to import. This keeps that out of the first key."""
        if not self._is_closed:
            self._writer.submit(import_module, "filelock")

    async def execute(self, invocation: Invocation, actor: Actor, on_progress: ProgressCallback) -> Reply:
        """The reply's lines are a list, so reading them does no more work."""
        if may_write(invocation, actor):
            job = self._writer.submit(self._write, invocation, actor, on_progress)
        else:
            job = _in_new_thread(lambda: self._read(invocation, actor, on_progress))
        reply = asyncio.wrap_future(job)
        try:
            while not reply.done():
                await asyncio.wait([reply], timeout=STOP_CHECK_SECONDS)
                # A job that has begun cannot be cancelled, and stops by itself.
                if wants_to_stop(on_progress) and job.cancel():
                    raise Refusal(STOPPED)
        finally:
            reply.cancel()
        return reply.result()

    def _write(self, invocation: Invocation, actor: Actor, on_progress: ProgressCallback) -> Reply:
        seed = self._campaign.saved.seed
        reply = _with_lines_listed(self._campaign.execute(invocation, actor, on_progress))
        if self._campaign.saved.seed != seed:
            self._campaign.back_up_play()  # Or after a crash, a restore might find only the old seed.
        return reply

    def _read(self, invocation: Invocation, actor: Actor, on_progress: ProgressCallback) -> Reply:
        # Most of a report's work is done as its lines are read.
        with stoppable(lambda: self._is_closed or wants_to_stop(on_progress)):
            return _with_lines_listed(self._campaign.execute(invocation, actor, on_progress))

    def close(self) -> None:
        """Wait for the command that is writing, and drop the rest."""
        self._is_closed = True
        self._writer.shutdown(cancel_futures=True)


def _with_lines_listed(reply: Reply) -> Reply:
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

    def do_work() -> None:
        try:
            job.set_result(work())
        except Exception as error:
            job.set_exception(error)

    threading.Thread(target=do_work, name="report").start()
    return job
