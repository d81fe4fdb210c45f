"""The system that the architecture page adds really works, and the files that it names exist."""

import re
import runpy
from pathlib import Path

import pytest

from drillyard.rules.ruleset import Ruleset
from tests.campaign.sandbox import Sandbox

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_the_example_system_can_be_played_and_forecast(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    (tmp_path / "hobbies.py").write_text(code, encoding="utf-8")
    system = runpy.run_path(str(tmp_path / "hobbies.py"))["Hobbies"]()
    sandbox = Sandbox("define Chess\nadd Ann\ntrain Ann Chess", system="hobbies", ruleset=Ruleset([system]))
    assert next(iter(sandbox.do("forecast Ann Chess").data))["mean_days"] == pytest.approx(3 * 6)
    sandbox.do("advance 6 rolls=5,6")
    assert sandbox.state.characters["ann"].subjects["chess"].rank == 1


@pytest.mark.parametrize("name", sorted(set(re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", PAGE))))
def test_each_path_that_it_names_exists(name):
    assert any((ROOT / root / name).exists() for root in ("", "core/drillyard", "tui/drillyard"))
