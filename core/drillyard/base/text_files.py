"""Reading a file that a user names."""

from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from drillyard.base.errors import Refusal
from drillyard.base.external_inputs import remembered_file

# What else editors and spreadsheets save. Among all encodings, a short file is often taken for another.
OTHER_ENCODINGS = ["utf_16", "cp1252"]
ANY_MESS = 100.0  # A list of names with accents looks nothing like prose, and is text all the same.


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
    """What is valid UTF-8 is never left to a guess, which misreads some short files with € or ½ in them."""
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8-sig")
    from charset_normalizer import from_bytes  # Few files need it, so it stays out of start-up.

    best = from_bytes(content, cp_isolation=OTHER_ENCODINGS, threshold=ANY_MESS).best()
    if best is None or content.startswith(BOM_UTF8):
        raise Refusal(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8.")
    return str(best)
