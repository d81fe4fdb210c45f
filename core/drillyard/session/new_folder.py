"""Making the folder of a new campaign, and taking it away again if the campaign is never saved."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from drillyard.base.errors import Refusal
from drillyard.saves.folder import LOCK_FILE, Folder
from drillyard.saves.storage import SaveError, make_folder


@contextmanager
def new_campaign_folder(folder: Folder) -> Iterator[None]:
    """Within the block, the folder exists, is locked, and holds no campaign."""
    path = folder.path
    missing: list[Path] = []
    try:
        missing = [each for each in (path, *path.parents) if not each.exists()]
        make_folder(path, parents=True)
        with folder.transaction():
            if folder.exists:
                raise Refusal(f"There is already a campaign at {path}. Choose another name.")
            yield
    except BaseException as error:
        _remove_if_unused(folder, missing)
        if isinstance(error, OSError):
            raise SaveError(f"{path} cannot be created: {error.strerror}.") from None
        raise


def _remove_if_unused(folder: Folder, made: list[Path]) -> None:
    """`made` are the folders that were not there before, innermost first. Only empty ones go."""
    with suppress(OSError):
        if not made or folder.exists:
            return
        (folder.path / LOCK_FILE).unlink(missing_ok=True)
        for each in (folder.history.folder, *made):
            with suppress(FileNotFoundError):
                each.rmdir()
