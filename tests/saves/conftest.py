import pytest

from tests.saves.voyage import VOYAGE, shrink_segments
from tests.support.table import Table


@pytest.fixture
def voyage(tmp_path, monkeypatch):
    """A played campaign, with segments and indexes on all three logs."""
    shrink_segments(monkeypatch)
    table = Table.new(tmp_path / "saves" / "long", VOYAGE + "advance 3\naward Mate money=1\n" * 12)
    table.campaign.close()
    return table.reopened()
