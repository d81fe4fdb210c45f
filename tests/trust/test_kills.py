"""A process that is killed leaves the campaign as it was before its command, or after it."""

import os
import random
import signal
import sys
import time
from collections import Counter

import pytest

from drillyard.session.open_campaign import OpenCampaign
from tests.saves.voyage import shrink_segments
from tests.trust.trials import (
    LONG,
    TRIALS,
    check_old_format_is_kept,
    copy_of,
    exit_code,
    fork,
    on_disk,
    times,
)

DISK_CALLS = {"open", "write", "flush", "fsync", "replace", "mkdir", "unlink", "flock"}


class Victim:
    """A child that issues one command on a fresh copy, and says when it starts and when it has finished."""

    def __init__(self, trial, folder):
        self.trial, self.original, self.path = trial, folder / "original", folder / "copy"
        trial.prepare(self.original)
        self.before = on_disk(self.original)
        trial.issue(copy_of(self.original, self.path))
        self.after = on_disk(self.path)
        assert self.after != self.before

    def start(self, profile=None):
        self.said, say = os.pipe()
        copy_of(self.original, self.path)

        def work():
            campaign = None if self.before is None else OpenCampaign.open(self.path)
            os.write(say, b"S")
            sys.setprofile(profile)
            campaign, _ = self.trial.issue(self.path, campaign)
            os.write(say, b"D")
            campaign.close(tidy=True)

        self.child = fork(work)
        os.close(say)
        assert os.read(self.said, 1) == b"S"

    def inspect(self):
        code, shown_as_done = exit_code(self.child), os.read(self.said, 1) == b"D"
        os.close(self.said)
        found = on_disk(self.path)
        assert code in (0, -signal.SIGKILL)
        assert found == self.after or (found == self.before and not shown_as_done)
        if self.trial.recorded:
            check_old_format_is_kept(self.original, self.path)
        if found == self.before:  # Nothing left behind, such as the lock, stands in the way.
            self.trial.issue(self.path)
            assert on_disk(self.path) == self.after or self.trial.line == "restore"
        if code == 0 or shown_as_done:
            return "late" if code else "missed"
        return "after" if found == self.after else "before"


@pytest.fixture(params=TRIALS)
def victim(request, tmp_path, monkeypatch):
    shrink_segments(monkeypatch)
    return Victim(TRIALS[request.param], tmp_path)


def test_killed_at_random_moments(victim):
    chance, outcomes, span = random.Random(1), Counter(), 0.004
    while outcomes["before"] + outcomes["after"] < times(4, 100):
        assert outcomes.total() < 5_000, "the kills do not land inside the command"
        victim.start()
        time.sleep(chance.uniform(0, span))
        os.kill(victim.child, signal.SIGKILL)
        outcomes[outcome := victim.inspect()] += 1
        span *= 1.15 if outcome in ("before", "after") else 0.6  # So that it covers the command, and no more.
    print(f"\nrandom kills, {victim.trial.line}: {dict(outcomes)}")


def test_killed_before_each_call_to_the_disk(victim):
    def killer(calls_left):
        def profile(frame, event, function):
            nonlocal calls_left
            if event == "c_call" and function.__name__ in DISK_CALLS:
                owner = getattr(function, "__self__", None)
                if not isinstance(owner, str | bytes) and (calls_left := calls_left - 1) < 0:
                    os.kill(os.getpid(), signal.SIGKILL)

        return profile

    chance, outcomes, call = random.Random(1), Counter(), 0
    while not outcomes["missed"]:
        victim.start(killer(call))
        outcomes[victim.inspect()] += 1
        call += 1 if LONG else chance.randint(1, 8 + call)
    assert outcomes["before"] and (not LONG or (outcomes["after"] and outcomes["late"]))
    print(f"\nkills at disk calls, {victim.trial.line}: {dict(outcomes)}")
