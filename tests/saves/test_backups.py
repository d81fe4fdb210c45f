"""Backups, restore, conflicted copies, and what pruning and sweeping may remove."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from drillyard.saves.backups import STAMP
from tests.saves.voyage import files


def in_the_shell(table, *lines):
    """Each line opens and closes the campaign, which takes a backup."""
    for line in lines:
        (opened := table.reopened()).do(line)
        opened.campaign.close()


def sweep_as_if_old(table):
    for path in table.campaign.folder.history.folder.iterdir():
        os.utime(path, (0, 0))
    table.do("note Tidying")
    table.campaign.close(tidy=True)


def backups(table, reason):
    return [each.path for each in table.campaign.folder.backups.newest_first() if each.reason == reason]


def test_restore_goes_back_and_a_second_one_returns(voyage):
    first = voyage.status()
    voyage.do("advance 40")
    second = voyage.status()
    voyage.do("restore")
    assert voyage.status() == first
    voyage.do("restore")
    assert voyage.status() == second


def test_what_restore_replaced_outlasts_pruning_and_sweeping(voyage):
    voyage.do("note Only on this branch\nadvance 40")
    status, log = voyage.status(), voyage.data("log")
    voyage.do("restore")
    (replaced,) = backups(voyage, "replaced")
    for turn in range(12):
        in_the_shell(voyage, f"note Turn {turn}", "advance 5", "restore")
    sweep_as_if_old(voyage)
    voyage.do(f"restore {replaced.name}")
    assert (voyage.status(), voyage.data("log")) == (status, log) and "sound" in voyage.do("verify")


def test_dropped_redo_steps_outlast_the_routine_backups(voyage):
    status = voyage.status()
    in_the_shell(voyage, "undo 10", *["note Another way"] * 15)
    voyage.do(f"restore {backups(voyage, 'branched')[0].name}\nredo 10")
    assert voyage.status() == status


def test_pruning_keeps_the_latest_and_one_for_each_recent_day(voyage):
    folder, now = voyage.campaign.folder, datetime.now(UTC)
    for age in range(1, 31):
        (folder.backups.folder / f"{now - timedelta(age):{STAMP}}-played.json").write_bytes(b"{}")
    (folder.backups.folder / "mine.json").write_bytes(b"{}")
    in_the_shell(voyage, *["advance"] * 20)
    kept = folder.backups.newest_first()
    assert len({backup.taken.date() for backup in kept}) == 14 and len(kept) == 10 + 14
    assert (folder.backups.folder / "mine.json").exists()


def test_a_clock_put_back_does_not_prune_the_newest_backup(voyage):
    folder = voyage.campaign.folder
    for second in range(12):
        (folder.backups.folder / f"29990101-0000{second:02}-000000-played.json").write_bytes(b"{}")
    (folder.backups.folder / "29999999-999999-000000-played.json").write_bytes(b"{}")
    in_the_shell(voyage, "advance")
    assert backups(voyage, "played")[0].read_bytes() == folder.head.read_bytes()


def test_sweeping_removes_only_old_history_that_nothing_names(voyage):
    folder = voyage.campaign.folder
    stray, young = (folder.history.folder / f"events-{digit * 24}.json" for digit in "01")
    for path in (stray, folder.history.folder / "notes.txt"):
        path.write_bytes(b"")
    before = set(folder.history.folder.iterdir())
    sweep_as_if_old(voyage)
    young.write_bytes(b"")
    voyage.campaign.close(tidy=True)
    assert before - set(folder.history.folder.iterdir()) == {stray} and young.exists()


@pytest.mark.parametrize("pattern", ["backups/*.json", "history/index-*"])
def test_nothing_is_swept_while_something_unreadable_may_name_it(pattern, voyage):
    folder = voyage.campaign.folder
    (folder.history.folder / f"events-{'0' * 24}.json").write_bytes(b"")
    (broken := min(folder.path.glob(pattern))).write_bytes(b"")
    before = set(folder.history.folder.iterdir())
    assert broken.name in voyage.data("verify")[0]["faults"][0]
    sweep_as_if_old(voyage)
    assert before <= set(folder.history.folder.iterdir())


def test_verify_names_a_lost_file_that_only_a_backup_needs(voyage):
    history = voyage.campaign.folder.history.folder
    before = set(history.iterdir())
    voyage.do("advance 40\nrestore")
    (lost := min(set(history.glob("events-*")) - before)).unlink()
    (fault,) = voyage.data("verify")[0]["faults"]
    assert lost.name in fault and backups(voyage, "replaced")[0].name in fault


@pytest.mark.parametrize(
    "name",
    [
        "campaign (Kit's conflicted copy 2027-01-02).json",
        "campaign.sync-conflict-20270102.json",
        "campaign 2.json",
    ],
)
def test_a_conflicted_copy_is_reported_and_can_be_brought_in(name, voyage):
    folder, ours = voyage.campaign.folder, voyage.campaign.folder.head.read_bytes()
    voyage.do("advance 40")
    theirs = voyage.status()
    folder.head.rename(folder.path / name)
    folder.head.write_bytes(ours)
    sweep_as_if_old(voyage)
    (warning,) = voyage.reopened().campaign.warnings()
    assert voyage.data("verify")[0]["faults"] == [warning]
    voyage.do(warning.partition("bring it in: ")[2])
    assert voyage.status() == theirs and "missing" not in voyage.do("log")


def test_restore_keeps_the_present_seed(voyage):
    voyage.do("advance\nreseed")
    seed = voyage.campaign.saved.seed
    voyage.do("restore")
    assert voyage.reopened().campaign.saved.seed == seed != "1"


@pytest.mark.parametrize(
    ("which", "why"), [("", "differs"), ("9", "from 1 to 1"), ("../x.json", "No backup")]
)
def test_a_restore_that_cannot_act_changes_nothing(which, why, voyage):
    before = files(voyage.campaign.folder.path)
    assert why in voyage.refused(f"restore {which}")
    assert files(voyage.campaign.folder.path) == before
