"""The installed program, in a real pseudo-terminal."""

import os
import re
import signal
import subprocess

from tests.support.terminal import PROGRAM, Terminal

BACK_TO_THE_SHELL = b"\x1b[?1049l"


def test_the_demo_plays_follows_the_shell_and_quits():
    with Terminal([PROGRAM, "demo"]) as terminal:
        terminal.wait_for("Day 1")
        terminal.send("d" * 30)
        terminal.wait_for("Day 31 ")
        subprocess.run([PROGRAM, "-c", "demo", "note", "Sail ho"], check=True, capture_output=True)
        terminal.wait_for("Sail ho")
        terminal.resize(160, 48)
        terminal.wait_for("Quit")
        terminal.send("q")
        terminal.settle(2)
        assert terminal.process.wait(10) == 0
        assert BACK_TO_THE_SHELL in terminal.received


def test_no_color_leaves_no_colour_and_the_cursor_still_shows():
    with Terminal([PROGRAM, "demo"], environment={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Day 1")
        terminal.send("d")
        terminal.wait_for("rises to")
        codes = {
            code
            for style in re.findall(rb"\x1b\[([0-9;]*)m", terminal.received)
            for code in style.split(b";")
        }
        assert codes <= {b"", b"0", b"1", b"2", b"4", b"7", b"39", b"49"}
        assert "▶" in terminal.text


def test_a_signal_restores_the_terminal():
    with Terminal([PROGRAM, "demo"]) as terminal:
        terminal.wait_for("Day 1")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.settle(2)
        assert terminal.process.wait(10) == 0
        assert BACK_TO_THE_SHELL in terminal.received


def test_the_app_exits_when_its_terminal_goes_away_even_if_hangups_are_ignored():
    with Terminal(["sh", "-c", f"trap '' HUP; exec '{PROGRAM}' demo"]) as terminal:
        terminal.wait_for("Day 1")
        os.close(terminal.fd)
        terminal.fd = os.open(os.devnull, os.O_RDONLY)
        assert terminal.process.wait(10) == 0


def test_a_signal_during_a_long_run_keeps_the_whole_days_so_far(table):
    table.do("\n".join(f"add Hand{number}" for number in range(60)) + "\ntrain all Law until=open hours=1")
    with Terminal([PROGRAM, "-c", table.campaign.folder.path]) as terminal:
        terminal.wait_for("Day 0")
        terminal.send(":advance 36500\rddd")
        terminal.wait_for("Esc stops it")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.settle(2)
        assert terminal.process.wait(10) == 0
        assert BACK_TO_THE_SHELL in terminal.received
    stopped = table.reopened()
    assert 0 < stopped.state.day < 36_500
    assert stopped.data("history")[-1]["line"] == "advance 36500"
    assert "sound" in stopped.do("verify")


def test_keys_behind_q_do_nothing(ship):
    with Terminal([PROGRAM, "-c", ship.campaign.folder.path]) as terminal:
        terminal.wait_for("Day 0")
        terminal.send("dquuu")
        terminal.settle(2)
        assert terminal.process.wait(10) == 0
    assert ship.reopened().state.day == 1
