"""What a formula came to is reused from day to day, but never after a change that it can read."""

from tests.support.table import Table

SCRIPT = """
add Ann system=brp
add Bo system=brp
skill Ann Climb level=40
skill Bo Climb level=80
train Ann Climb teacher=Bo until=60
advance
"""


def test_a_change_to_the_teachers_sheet_and_its_undoing_are_both_noticed(tmp_path):
    table = Table.new(tmp_path / "campaign", SCRIPT)
    assert table.training("Ann", "Climb")["state"] == "active"
    table.do("skill Bo Climb level=30")
    assert table.training("Ann", "Climb")["state"] == "stalled"
    table.do("undo")
    assert table.training("Ann", "Climb")["state"] == "active"
