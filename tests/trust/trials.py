"""What the trials share: their length, a campaign to try, and the commands to try on it."""

import os
import resource
import shutil
import traceback
from pathlib import Path
from typing import NamedTuple

from drillyard.campaign.model.state import State
from drillyard.saves.folder import Folder
from drillyard.saves.verify import faults
from drillyard.session.open_campaign import OpenCampaign
from drillyard.systems.registry import BUILT_IN_RULES
from tests.saves.voyage import VOYAGE

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1" / "campaign"
LONG = os.environ.get("DRILLYARD_LONG") == "1"


def times(short, long):
    return long if LONG else short


class Trial(NamedTuple):
    """One kind of command, and what must have been done before it."""

    line: str
    setup: tuple[str, ...] = ()
    recorded: Path | None = None  # A campaign to start from, in place of a new one.

    def prepare(self, path):
        Path("script.txt").write_text("add Ann money=9\nadvance 9\nundo\naward Ann money=1\nadvance 12\n")
        Path("crew.csv").write_text("name,DX\nOsric,11\n")
        if self.recorded:
            shutil.copytree(self.recorded, path)
        elif self.line != "new":
            campaign = OpenCampaign.create(path, State("gurps3"), "1", VOYAGE)
            for line in self.setup:
                campaign.execute(line)
            campaign.close()

    def issue(self, path, campaign=None):
        """The campaign, and what it said."""
        if self.line == "new":
            campaign = OpenCampaign.create(path, State("gurps3"), "1", "add Ann\n" + "note Fair winds\n" * 12)
            return campaign, campaign.warnings()
        campaign = campaign or OpenCampaign.open(path)
        return campaign, list(campaign.execute(self.line).lines)


TRIALS = {
    "new": Trial("new"),
    "day": Trial("advance"),
    "edit": Trial("add Ann IQ=12 money=50"),
    "long run": Trial("advance 90"),
    "script": Trial("run script.txt"),
    "undo": Trial("undo 9", ("advance 20",)),
    "redo": Trial("redo 9", ("advance 20", "undo 9")),
    "branch": Trial("advance 9", ("advance 20", "undo 3")),
    "amendment": Trial("award Mate money=5 on=3", ("advance 9", "import crew.csv", "advance 5")),
    "undoing an amendment": Trial("undo", ("advance 9", "award Mate money=5 on=3")),
    "restore": Trial("restore", ("advance 20",)),
    "reseed": Trial("reseed"),
    "migration": Trial("advance 9 pending=roll", recorded=FORMAT_1),
}


def copy_of(source, path):
    shutil.rmtree(path, ignore_errors=True)
    if source.exists():
        shutil.copytree(source, path)
    return path


def contents(saved):
    logs = (saved.steps, saved.events, saved.entries)
    records = [[each for segment in log.slices(range(len(log))) for each in segment.records] for log in logs]
    return saved.state, saved.in_force, saved.seed == "1", records


def on_disk(path):
    """All that a campaign holds, which must verify. None if there is none."""
    folder = Folder(path, BUILT_IN_RULES)
    if not folder.exists:
        return None
    assert list(faults(folder)) == []
    return contents(folder.load())


def check_old_format_is_kept(original, path):
    """A head of an earlier format is still the head, byte for byte, or else it is in a lasting backup."""
    old = (original / "campaign.json").read_bytes()
    kept = [path / "campaign.json", *path.glob("backups/*-migrated.json")]
    assert old in [each.read_bytes() for each in kept]
    for sealed in original.glob("history/*"):
        assert (path / "history" / sealed.name).read_bytes() == sealed.read_bytes()


def fork(work):
    """The id of a child that does this work, and exits with 0 unless it raises."""
    if child := os.fork():
        return child
    try:
        work()
    except BaseException:
        os.write(2, traceback.format_exc()[-3000:].encode(errors="replace"))
        os._exit(1)
    os._exit(0)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def cap(seconds, mebibytes):
    """In a child: die on using more processor time, or on needing more memory than it has now plus this."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if (pages := Path("/proc/self/statm")).exists():
        size = int(pages.read_text().split()[0]) * resource.getpagesize() + mebibytes * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (size, size))
