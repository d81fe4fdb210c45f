"""Refusing a file, with its name and the position of the fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from drillyard.base.errors import Refusal

LARGEST_FILE = 16 * 2**20
SAVE_AGAIN = "Save it again from the program that made it."


class FileFault(Refusal):
    """A fault somewhere in a file. `where` is such as `line 3`."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(cause)
        self.where = where


@contextmanager
def blaming_file(name: str) -> Iterator[None]:
    """A file's fault is never one of the command line, so it always becomes a plain refusal."""
    try:
        yield
    except FileFault as fault:
        raise Refusal(f"{name}, {fault.where}: {fault}") from None
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
