"""The command line: exit codes, what goes to which stream, and scripts."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from drillyard.shell.main import main
from tests.saves.voyage import files

PROGRAM = [sys.executable, "-c", "from drillyard.shell.main import main; raise SystemExit(main())"]
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def shell(table, capsys):
    """Gives the exit code, standard output and standard error."""
    table.do("add Ann money=10.50")

    def issue(*words):
        return main(["-c", "voyage", *words]), *capsys.readouterr()

    return issue


def test_a_command_prints_what_happened_and_exits_0(shell, table):
    assert shell("note", "Fair", "winds") == (0, "Day 0  Fair winds\n", "")
    assert table.data("log last=1")[0]["text"] == "Fair winds"


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("add Ann", 1, "Ann"),
        ("redo", 1, "nothing to redo"),
        ("set Ann IQ=101", 1, "100"),
        ("award Anne money=1 --json", 1, "Did you mean Ann?"),
        ("new", 1, "already a campaign"),
        ("run absent.txt", 1, "absent.txt cannot be read"),
        ("run .", 1, "cannot be read"),
        ("-c voyag status", 1, "Did you mean voyage?"),
        (f"-c {'n' * 300} status", 1, "nnn"),
        ("-c saves/voyage/campaign.json/x new", 1, "cannot be created"),
        ("stauts", 2, "Did you mean status?"),
        ("set Ann IQ=high", 2, "not a number"),
        ("advance --days 3", 2, "key=value"),
        ("status -c", 2, "--help"),
        ("note caf\udce9", 2, "UTF-8"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error_and_changes_nothing(line, code, message, shell):
    before = files(Path("saves"))
    exited, output, error = shell(*line.split())
    assert (exited, output, error.count("\n")) == (code, "", 1) and message in error
    assert files(Path("saves")) == before


def test_json_is_one_object_a_line_with_amounts_as_numbers(shell):
    assert '"money":10.5,' in shell("status", "--json")[1]
    assert json.loads(shell("--json", "advance", "3")[1])["day"] == 3
    shell("roll", "3d6", "rolls=9")
    first, last = map(json.loads, shell("log", "--json")[1].splitlines())
    assert (first["day"], last["kind"], last["total"]) == (0, "roll", 9)


def test_a_damaged_save_fails_verify_and_is_restored(shell, table):
    shell("advance")
    table.campaign.folder.head.write_bytes(b"")
    for words in (["status"], ["verify"], []):
        code, output, error = shell(*words)
        assert (code, output) == (1, "") and error.endswith("is damaged: it is empty. Try restore.\n")
    code, output, _ = shell("verify", "--json")
    assert code == 1 and "it is empty" in json.loads(output)["faults"][0]
    assert "day 1" in shell("backups")[1] and "day 1" in shell("backups", "--json")[1]
    assert shell("restore")[0] == shell("verify")[0] == 0


@pytest.mark.parametrize("escape", ["\x1b]0;title\x07", "\x9b2J", "\u202e", "\x7f"])
def test_terminal_escapes_stay_text(escape, shell, table):
    for words in (
        [escape],
        ["add", f"A{escape}"],
        ["status", f"{escape}=1"],
        ["run", escape],
        ["-c", escape, "log"],
    ):
        code, output, error = shell(*words)
        assert code and not CONTROLS.search(output + error)
    head = table.campaign.folder.head
    tables = json.loads(head.read_bytes())
    del tables["checksum"]
    tables["characters"]["1"]["name"] += escape
    head.write_text(json.dumps(tables))
    for words in (["status"], ["log"], ["ledger"], ["status", "--json"], ["log", "--json"]):
        code, output, _ = shell(*words)
        assert code == 0 and "Ann" in output and not CONTROLS.search(output)


@pytest.mark.parametrize("piped", [False, True], ids=["file", "piped"])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_a_script_runs_however_it_was_saved(encoding, end, piped, shell, table, monkeypatch):
    content = end.join(["# The crew", "add Åsa", "", "  \t", "  # More", "add “Old Tom”  "]).encode(encoding)
    Path("crew.txt").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert shell("run", "-" if piped else "crew.txt")[0] == 0
    assert [each["name"] for each in table.status()["characters"]] == ["Ann", "Åsa", "Old Tom"]
    shell("undo")
    assert [each["name"] for each in table.status()["characters"]] == ["Ann", "Åsa"]


@pytest.mark.parametrize(
    ("content", "code", "message"),
    [
        (b"add Bo\r\n\r\nadd Bo\r\n", 1, "crew.txt, line 3: "),
        (b"add Bo\nad Cy", 2, "crew.txt, line 2: "),
        ("add Åsa\nadd Åsa".encode("cp1252"), 1, "line 2: There is already a character called Åsa"),
        ("add Åsa\nadd Åsa".encode("utf-16"), 1, "line 2: There is already a character called Åsa"),
        (b"add \x81\x8d\x90", 1, "Save the file as UTF-8"),
    ],
)
def test_a_refused_script_names_its_line_and_keeps_nothing(content, code, message, shell, table):
    Path("crew.txt").write_bytes(content)
    exited, output, error = shell("run", "crew.txt")
    assert (exited, output) == (code, "") and message in error and len(table.status()["characters"]) == 1


def program(*words, **streams):
    done = subprocess.run([*PROGRAM, "-c", "voyage", *words], stderr=subprocess.PIPE, text=True, **streams)
    return done.returncode, done.stderr


@pytest.mark.skipif(os.name != "posix", reason="Windows has other ways of failing a pipe")
def test_a_closed_pipe_or_output_is_no_error_and_loses_nothing(table):
    reader, writer = os.pipe()
    os.close(reader)
    assert program("advance", stdout=writer) == program("status", "--json", stdout=writer) == (0, "")
    os.close(writer)
    assert program("advance", preexec_fn=lambda: os.close(1)) == (0, "")
    assert table.status()["day"] == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full")
def test_output_to_a_full_disk_says_that_the_command_was_done(table):
    with Path("/dev/full").open("wb") as full:
        code, error = program("advance", stdout=full)
    assert (code, error.count("\n"), table.status()["day"]) == (1, 1, 1) and "command was done" in error


def test_a_terminal_that_is_not_utf_8_gets_a_stand_in(table, monkeypatch):
    table.do("add Åsa")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "ascii"))
    assert main(["-c", "voyage", "status"]) == 0 and rb"\xc5sa" in output.getvalue()


@pytest.mark.parametrize(
    ("words", "note"),
    [
        (["note", "-cold", "night"], "-cold night"),
        (["note", "it", "is", "-hot"], "it is -hot"),
        (["note", "--", "--json", "-c"], "--json -c"),
        (['note "all in one" argument'], "all in one argument"),
    ],
)
def test_words_that_look_like_options_stay_words(words, note, shell, table):
    assert shell(*words)[0] == 0
    assert table.data("log kind=note")[0]["text"] == note


def test_the_roster_has_a_limit(table, monkeypatch):
    monkeypatch.setattr("drillyard.campaign.roster.MOST_CHARACTERS", 2)
    table.do("add Ann\nadd Bo")
    assert "at most 2 characters" in table.refused("add Cy")
