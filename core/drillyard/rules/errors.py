"""The two ways in which a command is turned down."""

from collections.abc import Iterable


class Refusal(Exception):
    """The command cannot act, and nothing has changed."""

    def __init__(self, message: str, *, reveals: str | None = None) -> None:
        super().__init__(message)
        self.reveals = reveals  # The character whose numbers the message gives away.

    def at(self, place: str) -> "Refusal":
        return type(self)(f"{place}: {self}", reveals=self.reveals)


class Misunderstood(Refusal):
    """The line is not in the command language."""


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the nearest known word, to end a refusal with."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    typed = word.casefold()
    near = get_close_matches(typed, spellings, n=1) or [s for s in spellings if typed and typed in s]
    ending = f"Did you mean {spellings[near[0]]}?" if near else otherwise
    return f" {ending}" if ending else ""
