"""Reading a file that a user names."""

from pathlib import Path

from drillyard.base.errors import Refusal

# What editors and spreadsheets save. Among all encodings, a short file is often taken for another.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_file(path: Path, largest: int) -> bytes:
    """A file's content, unless it has more than `largest` bytes."""
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(largest + 1)
    except (OSError, RuntimeError) as error:
        raise Refusal(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(content) > largest:
        raise Refusal(f"{path} is larger than the limit of {largest // 2**20} MiB.")
    return content


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes  # Only a file needs it, so it stays out of start-up.

    best = from_bytes(content, cp_isolation=ENCODINGS).best()
    if best is None:
        raise Refusal(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8.")
    return str(best)
