"""Past each limit the refusal is quick and small. Up to it, work grows with the job and no faster."""

import os
import re
import sys
from pathlib import Path

import pytest

from drillyard.session.open_campaign import OpenCampaign
from tests.support.table import Table
from tests.trust.trials import cap, exit_code, fork, times

ACCENTS = "\u0315" * 4_990 + "\u0316" * 4_990  # The worst order for Unicode's normalisation.
LINES = {
    "days": ("advance 36501", "36,500"),
    "weeks": ("advance 5215w", "36,500"),
    "far day": ("advance to=999999999999", "36,500"),
    "dice": ("roll 999999999d6", "100 dice"),
    "sides": ("roll 1d1001", "1,000 sides"),
    "dice terms": ("roll 1d6" + "+1" * 11, "not dice"),
    "level": ("set Ann IQ=101", "100"),
    "money": ("award Ann money=1000000000001", "1,000,000,000,000"),
    "places": ("award Ann money=0.00001", "4 places"),
    "exponent": ("award Ann money=1e999999999", "not a number"),
    "digits": ("award Ann money=" + "9" * 9_000, "not a number"),
    "zeros": ("award Ann money=1/" + "0" * 9_000 + "2", "not a number"),
    "undo": ("undo 1000000000", "Only 1 step"),
    "name": ("add " + "n" * 121, "120"),
    "text": ("note " + "n" * 2_001, "2,000"),
    "word": ("add " + "n" * 10_001, "10,000"),
    "line": ("note " + "n " * 5_000_000, "100,000"),
    "many words": ("note " + "n " * 49_000, "2,000"),
    "many keys": ("pause Ann Shield " + " ".join(f"k{n}=1" for n in range(10_000)), "no k0="),
    "spaces": ("status a" + " " * 99_000 + "b", "did not expect"),
    "spaced signs": ("status " + "a =" * 33_000, "did not expect|twice"),
    "quotes": ("add " + '"' * 99_001, "never closed"),
    "quoted pairs": ("add " + '"a"' * 33_000, "10,000"),
    "signs": ("add " + "=" * 99_000, "10,000"),
    "accents": ("add a" + "\u0315" * 49_000 + "\u0316" * 49_000, "10,000"),
    "accents in words": ("add a" + ACCENTS, "120"),
    "long verb": ("advanc" * 1_600, "not a command"),
    "commas": ("award " + "Ann," * 2_400 + "Bo money=1", "Bo|too long"),
}


def refused_under_a_cap(table, line, message):
    def work():
        cap(seconds=2, mebibytes=100)
        assert re.search(message, table.refused(line))

    assert exit_code(fork(work)) == 0


@pytest.mark.parametrize("limit", LINES)
def test_a_line_past_a_limit(limit, table):
    table.do("add Ann money=1")
    refused_under_a_cap(table, *LINES[limit])


def sparse(path, size):
    with Path(path).open("wb") as file:
        file.truncate(size)


def test_a_script_past_its_limits(table):
    sparse("huge.txt", 2**30)
    refused_under_a_cap(table, "run huge.txt", "8 MiB")
    Path("long.txt").write_text("#\n" * 4_000_000)
    refused_under_a_cap(table, "run long.txt", "100,000")
    Path("nested.txt").write_text("run nested.txt\n")
    refused_under_a_cap(table, "run nested.txt", "line 1: run cannot be part of a script")


def test_a_script_of_exactly_the_most_lines_runs(table):
    Path("long.txt").write_text("#\n" * 99_999 + "add Ann\n")
    table.do("run long.txt")
    assert table.character("Ann")
    Path("long.txt").write_text("#\n" * 100_000 + "add Bo\n")
    assert "100,000" in table.refused("run long.txt")


@pytest.mark.parametrize("damage", ["256 MiB", "recursion|nest|overflow"])
def test_a_head_too_large_or_too_deep(damage, table):
    folder = table.game.folder
    if damage == "256 MiB":
        sparse(folder.head, 2**30)
    else:
        folder.head.write_text('{"meta": {"1": {"format": ' + "[" * 1_000_000)

    def work():
        cap(seconds=2, mebibytes=100)
        with pytest.raises(Exception, match=f"is damaged.*({damage})"):
            OpenCampaign.open(folder.path).execute("status")

    assert exit_code(fork(work)) == 0


def calls_made_by(work):
    """A measure of work that, unlike time, is the same on every run."""
    calls = 0

    def profile(frame, event, argument):
        nonlocal calls
        calls += 1

    sys.setprofile(profile)
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls


def test_a_scripts_work_and_syncs_grow_with_its_length(tmp_path, monkeypatch):
    syncs, sync, costs = [], os.fsync, []
    monkeypatch.setattr(os, "fsync", lambda handle: syncs.append(sync(handle)))
    for lines in times((500, 2_000), (10_000, 100_000)):
        table = Table.new(tmp_path / str(lines), "add Ann money=0")
        Path("script.txt").write_text("award Ann money=1\nnote Paid\n" * (lines // 2))
        syncs.clear()
        costs.append(calls_made_by(lambda table=table: table.game.execute("run script.txt")) / lines)
        assert table.character("Ann")["money"] == lines // 2
        assert len(syncs) < 10 + lines / 100  # Three logs, each sealed about every 500 records.
        print(f"\nscript of {lines} lines: {len(syncs)} syncs, {costs[-1]:.0f} calls a line")
    assert costs[1] < 1.2 * costs[0]


def test_a_day_and_its_undo_cost_the_same_however_long_the_history(tmp_path):
    costs = []
    for notes in (1_000, times(8_000, 99_000)):
        table = Table.new(tmp_path / str(notes), "note Calm\n" * notes)
        table.do("advance\nadvance")
        costs.append(calls_made_by(lambda table=table: table.reopened().do("advance\nundo")))
    assert costs[1] < 1.25 * costs[0]
