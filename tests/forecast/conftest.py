import pytest

from tests.forecast.samples import RULES
from tests.support.table import Table


@pytest.fixture
def begin(tmp_path):
    """Makes a campaign with a few skills of each system, from a script."""

    def campaign(script):
        return Table.new(tmp_path / "saves" / str(len(list((tmp_path / "saves").iterdir()))), RULES + script)

    return campaign
