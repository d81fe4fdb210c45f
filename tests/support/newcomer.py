"""Check an installed program from an empty folder: `python -m tests.support.newcomer PROGRAM`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.terminal import Terminal


def check(program):
    def output(*words):
        return subprocess.run([program, *words], check=True, capture_output=True, text=True).stdout

    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ["XDG_DATA_HOME"] = str(Path(home) / "data")
        assert output("--version").startswith("drillyard 0.")
        assert "advance" in output("--help")
        output("-c", "voyage", "new")
        assert (Path(home) / "data/drillyard/saves/voyage/campaign.json").exists()
        with Terminal([program, "demo"]) as terminal:
            terminal.wait_for("Day 1")
            terminal.send("d")
            terminal.wait_for("IQ 12, first attempt")
            terminal.send("q")
            terminal.settle(2)
            assert terminal.process.wait(10) == 0


if __name__ == "__main__":
    check(sys.argv[1])
    print("The installed program plays.")
