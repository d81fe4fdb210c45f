"""A campaign that has been opened is found again from any folder."""

import shutil

import pytest

from drillyard.shell.main import main
from tests.support.screen import opened


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """`voyage` is made in ./saves, and then the user goes to another folder."""
    assert main(["-c", "voyage", "new"]) == main(["-c", "voyage", "advance", "3"]) == 0
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")


async def test_the_picker_lists_it_and_says_where_it_is(elsewhere, tmp_path):
    async with opened(size=(200, 24)) as screen:
        assert screen.selected.startswith("voyage") and str(tmp_path / "saves" / "voyage") in screen.prose
        await screen.press("enter")
        assert screen.lines[0].startswith(" Day 3 · voyage")


def test_the_shell_names_it_and_its_bare_name_opens_it(elsewhere, capsys):
    assert main(["status"]) == 2 and "(there is voyage)" in capsys.readouterr().err
    assert main(["-c", "voyage", "status"]) == 0 and capsys.readouterr().out == "Day 3\n"


def test_new_makes_a_namesake_in_the_present_saves_folder_which_then_comes_first(elsewhere, capsys):
    assert main(["-c", "voyage", "new"]) == main(["-c", "voyage", "status"]) == 0
    assert capsys.readouterr().out.endswith("Day 0\n")


def test_a_name_that_two_campaigns_have_is_refused_with_their_paths(elsewhere, tmp_path, capsys):
    assert main(["-c", "club/voyage", "new"]) == 0
    assert main(["-c", "voyage", "advance"]) == 1
    error = capsys.readouterr().err
    assert str(tmp_path / "saves" / "voyage") in error and str(tmp_path / "elsewhere/club/voyage") in error


def test_a_copy_does_not_stand_in_for_a_campaign_that_has_gone(tmp_path, capsys):
    assert main(["-c", "voyage", "new"]) == main(["-c", "copy/voyage", "new"]) == 0
    shutil.rmtree(tmp_path / "saves" / "voyage")
    assert main(["-c", "voyage", "advance"]) == 1
    error = capsys.readouterr().err
    assert "moved or deleted" in error and str(tmp_path / "copy" / "voyage") in error
