"""Writing an export: whole or not at all, and never over a file unasked."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from drillyard.base.errors import Refusal

CAMPAIGN_HEAD = "campaign.json"


def _exists(name: str) -> Refusal:
    return Refusal(f"{name} already exists. Choose another name, or add overwrite=yes.")


def _unwritable(name: str, error: Exception) -> Refusal:
    return Refusal(f"{name} cannot be written: {getattr(error, 'strerror', error)}.")


def target_for(name: str, *, overwrite: bool) -> Path:
    try:
        path = Path(name).expanduser().resolve()
        if name.endswith(("/", os.sep)) or (path.exists() and not path.is_file()):
            raise Refusal(f"{name} is a folder or a device. Name a file.")
        if not path.parent.is_dir():
            raise Refusal(f"{name} cannot be written: there is no folder {path.parent}.")
        if _belongs_to_a_save(path):
            raise Refusal(f"{name} is part of a saved campaign. Choose another name.")
        if path.exists() and not overwrite:
            raise _exists(name)
        if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise Refusal(f"{name} cannot be written: permission denied.")
    except (OSError, RuntimeError) as error:
        raise _unwritable(name, error) from None
    return path


def _belongs_to_a_save(path: Path) -> bool:
    in_archive = path.parent.name in ("history", "backups") and (path.parent.parent / CAMPAIGN_HEAD).exists()
    return in_archive or path.name.casefold() == CAMPAIGN_HEAD


def write_whole(name: str, path: Path, write: Callable[[TextIO], object], *, overwrite: bool) -> None:
    temporary = path.with_name(f".drillyard-{os.urandom(6).hex()}.tmp")
    leftovers = [temporary]
    try:
        with temporary.open("x", encoding="utf-8", newline="") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            path.touch(exist_ok=False)  # Claims the name, which another program may have taken meanwhile.
            leftovers.append(path)
        elif path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
        leftovers = []
    except FileExistsError:
        raise _exists(name) from None
    except OSError as error:
        raise _unwritable(name, error) from None
    finally:
        for leftover in leftovers:
            with suppress(OSError):
                leftover.unlink()
