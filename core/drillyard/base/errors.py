"""The two ways in which a command is turned down."""

from collections.abc import Iterable

from drillyard.base.text import unaccented


class Refusal(Exception):
    """The command cannot act, and nothing has changed."""

    def __init__(self, message: str, *, reveals: str | None = None) -> None:
        super().__init__(message)
        self.reveals = reveals  # The character whose numbers the message gives away.

    def at(self, where: str) -> "Refusal":
        """The same refusal, saying where it arose."""
        return type(self)(f"{where}: {self}", reveals=self.reveals)


class Misunderstood(Refusal):
    """The line is not in the command language."""


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the nearest known word, to end a refusal with."""
    from difflib import get_close_matches  # Only a refusal needs it, so it stays out of start-up.

    spellings = {unaccented(name): name for name in known}
    typed = unaccented(word)
    near = get_close_matches(typed, spellings, n=1)
    if typed and not near:
        near = [spelling for spelling in spellings if typed in spelling]
    if near:
        return f" Did you mean {spellings[near[0]]}?"
    return f" {otherwise}" if otherwise else ""
