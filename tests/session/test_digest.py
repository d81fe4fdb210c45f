"""A digest of a long time reads history from whichever end is nearer."""

from drillyard.views.digest import MOST_STEPS_UNDONE
from tests.support.table import Table

DAYS = 3 * MOST_STEPS_UNDONE
SCRIPT = [
    "add Ann money=1000 upkeep=2",
    "add Bo system=brp",
    "train Ann Climbing until=open",
    "train Bo Spot method=research until=open",
    *["advance"] * DAYS,
]


def test_building_up_from_the_start_gives_the_state_that_undo_does(tmp_path):
    saved = Table.new(tmp_path / "campaign", "\n".join(SCRIPT)).campaign.saved
    for steps in (0, 1, 2, 4, 40):
        assert saved.state_from_start(steps) == saved.at_step(steps).state


def test_a_digest_from_an_early_day_counts_only_what_came_after_it(tmp_path):
    table = Table.new(tmp_path / "campaign", "\n".join(SCRIPT))
    summary = table.data("digest since=10")[0]["characters"]["Ann"]
    assert f"spent ${2 * (DAYS - 10)};" in summary
    assert "joined" not in summary
