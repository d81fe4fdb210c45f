import pytest
from hypothesis import HealthCheck, settings

from tests.support.table import Table

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def own_data_folder(tmp_path_factory):
    """For the fixtures that outlive one test, which `own_folders` comes too late for."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's campaigns or configuration."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saves").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def table(tmp_path):
    """An empty third-edition campaign."""
    return Table.new(tmp_path / "saves" / "voyage")
