"""Settings for a process that runs for long and must answer keys at once."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable


def tune_interpreter() -> None:
    """Keep the collector's pauses, and a command's hold on the interpreter, out of the way of keys."""
    gc.freeze()
    gc.set_threshold(10_000, 5, 20)
    gc.enable()
    sys.setswitchinterval(0.001)


def on_ending_signals(end: Callable[[], object]) -> None:
    """The event loop's own signal handlers would not work on Windows, which also has no SIGHUP."""
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):  # As under nohup.
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(end))
