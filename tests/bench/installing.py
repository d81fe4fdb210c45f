"""Scratch environments with compiled bytecode, as a user's installation has it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
TEST_TOOLS = ("icepool", "pyte", "pytest")
POSTING = "posting>=2,<3"


def _uv(*words):
    subprocess.run(["uv", "--quiet", *map(str, words)], cwd=ROOT, check=True)


def _install(folder, *requirements):
    """The folder of a new environment's programs."""
    _uv("venv", "--python", sys.executable, folder)
    _uv("pip", "install", "--python", folder, "--compile-bytecode", *requirements)
    return folder / "bin"


def allow_bytecode(scratch):
    """With a cache of its own, even a read-only standard library is compiled only once."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")


def install_wheel(scratch):
    """The Python of an environment that has Drillyard's wheel, and what the benchmark itself imports."""
    _uv("build", "--wheel", "--out-dir", scratch / "wheel")
    wheel = next((scratch / "wheel").glob("*.whl"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    tools = [each for each in project["dependency-groups"]["dev"] if each.partition(">")[0] in TEST_TOOLS]
    return _install(scratch / "drillyard", wheel, *tools) / "python"


def install_posting(scratch):
    """Posting's program, or None if it cannot be installed."""
    try:
        return _install(scratch / "posting", POSTING) / "posting"
    except subprocess.CalledProcessError:
        return None
