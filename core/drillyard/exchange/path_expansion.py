"""The files that the names on a line stand for, where no shell has expanded them."""

import glob
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from drillyard.base.errors import Refusal
from drillyard.base.external_inputs import remembered
from drillyard.base.text import UNPRINTABLE, count, listing

MOST_FILES = 1_000
# A spreadsheet that is open has a lock file beside it.
NEVER_MEANT = (".", "~$")
# These define what sheets and rosters then use.
FIRST_IN_A_FOLDER = (".toml", ".skl", ".spl")


def files_named(names: Iterable[str], suffixes: Sequence[str], tell: Callable[[str], None]) -> list[str]:
    """A folder stands for its files with these suffixes, and a pattern such as *.gcs for all that match."""
    files = []
    for name in filter(None, map(str.strip, names)):
        check_printable(name)
        # A replay takes the files that were there at the time.
        listed = remembered(f"files in {name}", partial(_listed, name, suffixes, tell))
        files += json.loads(listed)
        _check_count(len(files))
    for name in files:
        check_printable(name)
    return files


def check_printable(name: str) -> None:
    if UNPRINTABLE.search(name):
        raise Refusal(f"The file name {name!r} has a control character, or is not UTF-8. Use another name.")


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise Refusal(f"That is more than {MOST_FILES:,} files, which is the limit.")


def _listed(name: str, suffixes: Sequence[str], tell: Callable[[str], None]) -> bytes:
    return json.dumps(_expanded(name, suffixes, tell)).encode()


def _expanded(name: str, suffixes: Sequence[str], tell: Callable[[str], None]) -> list[str]:
    try:
        path = Path(name).expanduser()
        if path.is_dir():
            return _in_folder(path, suffixes, tell)
        if path.exists() or not {"*", "?"} & set(name):
            return [name]
        # Brackets are more often part of a name than of a pattern.
        pattern = str(path).replace("[", "[[]")
        matches = _meant(map(Path, glob.iglob(pattern)))  # noqa: PTH207  Path.glob takes no whole path.
    except (OSError, RuntimeError):
        return [name]  # Reading it will say what is wrong.
    if not matches:
        raise Refusal(f"No file matches {name}.")
    return list(map(str, matches))


def _in_folder(folder: Path, suffixes: Sequence[str], tell: Callable[[str], None]) -> list[str]:
    files = _meant(folder.iterdir())
    wanted = [path for path in files if path.suffix.casefold() in suffixes]
    if not wanted:
        raise Refusal(f"The folder {folder} has no file that ends in {listing(suffixes, 'or')}.")
    if others := len(files) - len(wanted):
        tell(f"{folder}: passed over {count(others, 'file')} of other kinds.")
    return list(map(str, wanted))


def _meant(paths: Iterable[Path]) -> list[Path]:
    files = (path for path in paths if not path.name.startswith(NEVER_MEANT) and path.is_file())
    found = list(islice(files, MOST_FILES + 1))
    _check_count(len(found))
    return sorted(found, key=lambda path: (path.suffix.casefold() not in FIRST_IN_A_FOLDER, path))
