"""A small campaign that fills all three logs, and ways to look at its files."""

from drillyard.campaign.history import segmented_log

VOYAGE = """
add Mate DX=12 IQ=12 money=40
skill Mate Seamanship level=14
add Wren IQ=9 status=adventure dice=player
add Åsa DX=13 money=9000 upkeep=1.5
train Åsa Shield teacher=scholar
define Harpoon system=fudge attribute=Strength
add Pell system=fudge Strength=Poor money=90 wage=2 status=job
train Pell Harpoon
add Magpie system=odnd money=5000
train Magpie Forgery pace=month
add Kit IQ=5 status=adventure
train Kit Seamanship method=quick teacher=Mate
"""


def shrink_segments(monkeypatch):
    """So that a few days seal segments, and indexes of indexes."""
    monkeypatch.setattr(segmented_log, "SEGMENT_RECORDS", 4)
    monkeypatch.setattr(segmented_log, "PARTS_PER_INDEX", 2)


def files(folder):
    """Each file of a campaign with its content, but for the lock."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
