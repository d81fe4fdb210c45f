"""Writing a command's files: whole or not at all, never over a file unasked, and only if it succeeds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.stopping import stop_if_asked
from drillyard.commands.reply import OutputFile, Reply
from drillyard.exchange.path_expansion import check_printable
from drillyard.saves.folder import HEAD

FOLDERS_OF_A_SAVE = ("history", "backups")


def writable_path(name: str, *, overwrite: bool, makes_folder: bool = False) -> Path:
    """The file that a name stands for. It is refused if it can already be told that writing would fail."""
    check_printable(name)
    with _blaming(name):
        path = Path(name).expanduser().resolve()
        if name.endswith(("/", os.sep)):
            raise _not_a_file(name)
        missing = _missing_folders(path) if makes_folder else []
        _check_writable(name, missing[0] if missing else path, overwrite=overwrite)
    return path


def _missing_folders(path: Path) -> list[Path]:
    """Outermost first."""
    return [folder for folder in reversed(path.parents) if not folder.exists()]


def _check_writable(name: str, path: Path, *, overwrite: bool) -> None:
    exists = path.exists()
    if exists and not path.is_file():
        raise _not_a_file(name)
    if not path.parent.is_dir():
        raise Refusal(f"{name} cannot be written: there is no folder {path.parent}.")
    if _belongs_to_a_save(path):
        raise Refusal(f"{name} is part of a saved campaign. Choose another name.")
    if exists and not overwrite:
        raise FileExistsError(name)
    if not os.access(path.parent, os.W_OK) or (exists and not os.access(path, os.W_OK)):
        raise Refusal(f"{name} cannot be written: permission denied.")


def _belongs_to_a_save(path: Path) -> bool:
    if path.name.casefold() == HEAD:
        return True
    return path.parent.name in FOLDERS_OF_A_SAVE and (path.parent.parent / HEAD).exists()


def _not_a_file(name: str) -> Refusal:
    return Refusal(f"{name} is a folder or a device. Name a file.")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Turn whatever the disk says about this file into a refusal."""
    try:
        yield
    except FileExistsError:
        raise Refusal(f"{name} already exists. Choose another name, or add overwrite=yes.") from None
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{name} cannot be written: {getattr(error, 'strerror', error)}.") from None


class StagedFile(NamedTuple):
    """A file that is on the disk in full, under a temporary name beside its own."""

    file: OutputFile
    temporary: Path


class StagedFiles:
    """A reply's files, between being written out and getting their names."""

    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self._staged: list[StagedFile] = []
        self._folders_made: list[Path] = []

    def write_all(self) -> None:
        """All that can refuse happens here. Of several files with one name, the last counts."""
        last_by_path = {file.path: file for file in self._reply.files}
        for file in last_by_path.values():
            stop_if_asked()
            with _blaming(file.name):
                self._write(file)
        for file, _ in self._staged:  # Writing took time, in which a name may have been taken.
            with _blaming(file.name):
                _check_writable(file.name, file.path, overwrite=file.overwrite)

    def _write(self, file: OutputFile) -> None:
        for folder in _missing_folders(file.path) if file.makes_folder else ():
            folder.mkdir()
            self._folders_made.append(folder)
        temporary = file.path.with_name(f".drillyard-{os.urandom(6).hex()}.tmp")
        self._staged.append(StagedFile(file, temporary))
        with temporary.open("x", encoding="utf-8", newline="") as stream:
            if file.path.exists():
                temporary.chmod(file.path.stat().st_mode)
            file.write(stream)
            stream.flush()
            os.fsync(stream.fileno())

    def rename_all(self, *, is_committed: bool) -> list[str]:
        """Give each file its name. Returns a sentence for each that failed too late for a refusal."""
        failures = []
        has_acted = is_committed
        for staged in list(self._staged):
            try:
                with _blaming(staged.file.name):
                    _rename(staged)
            except Refusal as refusal:
                if not has_acted:
                    raise
                failures.append(self._report_failure(staged, refusal))
            has_acted = True
            self._staged.remove(staged)
        return failures

    def _report_failure(self, staged: StagedFile, refusal: Refusal) -> str:
        """Take back the reply's word that the file was written. Its content is kept, being the only copy."""
        untrue = {file.said for file in self._reply.files if file.path == staged.file.path}
        self._reply.lines = [line for line in self._reply.lines if line not in untrue]
        content = f" Its content is in {staged.temporary}." if staged.temporary.exists() else ""
        failure = f"All else was done and saved, but {staged.file.name} was not written.{content} {refusal}"
        self._reply.say(failure)
        return failure

    def discard(self) -> None:
        """Remove those that have not been given their names, and any folder that was made only for them."""
        for _, temporary in self._staged:
            with suppress(OSError):
                temporary.unlink()
        for folder in reversed(self._folders_made):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def staged_files(reply: Reply) -> Iterator[StagedFiles]:
    """Write out a reply's files. Unless they are renamed within the block, none of them is left."""
    files = StagedFiles(reply)
    try:
        files.write_all()
        yield files
    finally:
        files.discard()


def _rename(staged: StagedFile) -> None:
    """The name is not reserved first, since a crash would then leave an empty file under it."""
    file = staged.file
    if not file.overwrite and file.path.exists():
        raise FileExistsError(file.name)
    staged.temporary.replace(file.path)
