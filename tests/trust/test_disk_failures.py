"""Each call to the disk fails in turn: one clear message, the save intact, and memory true to the disk."""

import errno
import io
import os
import random
from collections import Counter
from pathlib import Path

import pytest

from drillyard.saves.storage import SaveError
from drillyard.session.open_campaign import OpenCampaign
from tests.saves.voyage import files, shrink_segments
from tests.trust.trials import LONG, TRIALS, check_old_format_is_kept, contents, copy_of, on_disk


class FailingDisk:
    """A full disk fails one call. One that has become read-only fails every call from then on."""

    def __init__(self, monkeypatch, failing, code):
        self.calls, self.failing, self.code = 0, failing, code
        for name in ("open", "fsync", "replace", "mkdir", "unlink"):
            monkeypatch.setattr(os, name, self.guarded(getattr(os, name)))
        disk, real_open = self, Path.open

        class HalfWriter(io.FileIO):
            def write(self, content):
                half = super().write(content[: len(content) // 2])
                disk.call()
                return half + super().write(content[half:])

        def open_file(path, mode="r", *more, **keys):
            return (
                self.guarded(HalfWriter)(path, mode) if "w" in mode else real_open(path, mode, *more, **keys)
            )

        monkeypatch.setattr(Path, "open", open_file)

    def call(self):
        self.calls += 1
        if self.calls == self.failing or (self.code == errno.EROFS and self.calls > self.failing):
            raise OSError(self.code, os.strerror(self.code))

    def guarded(self, function):
        def attempt(*arguments, **keys):
            self.call()
            return function(*arguments, **keys)

        return attempt


def sealed(path):
    return {name for name in files(path) if name.startswith("history/")}


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS], ids=["full", "read-only"])
@pytest.mark.parametrize("kind", TRIALS)
def test_each_call_fails_in_turn(kind, code, tmp_path, monkeypatch):
    shrink_segments(monkeypatch)
    trial, original, path = TRIALS[kind], tmp_path / "original", tmp_path / "copy"
    trial.prepare(original)
    with monkeypatch.context() as patch:
        copy_of(original, path)
        sound = FailingDisk(patch, 10**9, code)
        trial.issue(path)
    before, after, outcomes = on_disk(original), on_disk(path), Counter()
    calls = range(1, sound.calls + 1)
    # The commit itself lies among the last calls.
    for failing in (
        calls if LONG else {*random.Random(code).sample(calls, 3), *calls[-12 if kind == "new" else -6 :]}
    ):
        copy_of(original, path)
        campaign, told = before and OpenCampaign.open(path), []
        if campaign:
            campaign.listeners.append(told.append)
        with monkeypatch.context() as patch:
            FailingDisk(patch, failing, code)
            try:
                campaign, said = trial.issue(path, campaign)
                outcome = "warned" if any("power cut" in line for line in said) else "done"
            except SaveError as refusal:
                outcome = "refused"
                assert os.strerror(code) in str(refusal) and str(path) in str(refusal)
        outcomes[outcome] += 1
        assert on_disk(path) == (before if outcome == "refused" else after)
        if trial.recorded:
            check_old_format_is_kept(original, path)
        if campaign:
            assert contents(campaign.saved) == on_disk(path) and not campaign.is_stale
            assert len(told) == (outcome != "refused" and kind != "new")
        if outcome == "refused":
            assert code == errno.EROFS or sealed(path) == sealed(original)
            trial.issue(path, campaign)
            assert on_disk(path) == after
    assert outcomes["refused"] and outcomes["warned"]
    print(f"\nfailures, {kind}, {errno.errorcode[code]}: {dict(outcomes)}")
