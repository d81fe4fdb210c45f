"""Timing a terminal program from outside. Output is emulated only in the pauses, to keep that out of it."""

import random
import select
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.bench.effort import repeats
from tests.support.terminal import Terminal, memory_mib, now

SIZE = (120, 40)
BASELINE = [sys.executable, Path(__file__).with_name("baselines.py")]
QUIET_SECONDS = 0.15


class Press(NamedTuple):
    """Seconds from a key to the first change on the screen, and to the last."""

    first: float
    last: float


class Baselines(NamedTuple):
    floor_start: float
    floor_memory: float
    stock: Press


def press(terminal, key, quiet=QUIET_SECONDS, limit=10):
    terminal.settle(random.uniform(0.001, 0.02))  # Never in step with a frame timer.
    before, sent, first = terminal.text, now(), None
    terminal.send(key)
    # On a busy machine, earlier output can end well before the key's own begins.
    while first is None and now() < sent + 10:
        select.select([terminal.fd], [], [], 10)
        for arrived, data in (chunks := terminal.read(quiet, limit)):
            terminal.feed(data)
            if first is None and terminal.text != before:
                first = arrived
    if first is None:
        raise RuntimeError(f"{key!r} changed nothing. The screen:\n{terminal.text}")
    return Press(first - sent, chunks[-1][0] - sent)


def median(presses):
    return Press(*map(statistics.median, zip(*presses, strict=True)))


def worst(presses, references):
    """The highest ratio, of first changes or of last ones."""
    pairs = zip(presses, references, strict=True)
    return max(
        ours / theirs for press, reference in pairs for ours, theirs in zip(press, reference, strict=True)
    )


def start(command, ready, times=5):
    """Median seconds to the first usable frame, and the peak memory in MiB."""
    seconds = []
    for _ in range(repeats(times)):
        with Terminal(command, SIZE) as terminal:
            seconds.append(terminal.wait_for(ready, quiet=0.3) - terminal.started)
            memory = memory_mib(terminal.process.pid)
    return statistics.median(seconds), memory


def command_seconds(command, times=5):
    seconds = []
    for _ in range(repeats(times)):
        began = now()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
        seconds.append(now() - began)
    return statistics.median(seconds)


def baselines():
    with Terminal([*BASELINE, "stock"], SIZE) as terminal:
        terminal.wait_for("Day 0", quiet=0.5)
        stock = median([press(terminal, "d") for _ in range(30)])
    return Baselines(*start([*BASELINE, "floor"], "Day 0", 7), stock)
