"""Reading a file that a user names."""

from pathlib import Path

from drillyard.base.errors import Refusal
from drillyard.base.outside import remembered_file


def read_file(path: Path, largest: int) -> bytes:
    """A file's content, unless it has more than `largest` bytes. The step of undo keeps a copy."""
    return remembered_file(path.as_posix(), lambda: _read(path, largest))


def _read(path: Path, largest: int) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(largest + 1)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(content) > largest:
        raise Refusal(f"{path} is larger than the limit of {largest // 2**20} MiB.")
    return content


def decode(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
