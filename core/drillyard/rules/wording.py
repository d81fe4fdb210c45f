"""How names, numbers and lists are written and compared."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

# Controls, line separators, lone surrogates and the marks that reverse the direction of text.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MOST_FOLDED, LONGEST_FOLDED = 32_768, 120


class _Folded(dict[str, str]):
    """Names are folded many times a day. Long texts are not kept, or a remote player could fill memory."""

    def __missing__(self, name: str) -> str:
        folded = " ".join(unicodedata.normalize("NFC", name).replace("’", "'").casefold().split())
        if len(self) > MOST_FOLDED:
            self.clear()
        if len(name) <= LONGEST_FOLDED:
            self[name] = folded
        return folded


# The form in which two spellings of one name are equal.
fold = _Folded().__getitem__


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def number(amount: Decimal | int) -> str:
    return f"{Decimal(amount).normalize() + 0:f}"


def coins(amount: Decimal | int) -> str:
    places = max(2, len(number(amount).partition(".")[2])) if amount % 1 else 0
    return f"{'-' if amount < 0 else ''}${abs(amount):,.{places}f}"


def count(amount: Decimal | int, noun: str) -> str:
    return f"{number(amount)} {noun}{'' if amount and -1 <= amount <= 1 else 's'}"


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty that it is not."""
    if 1e-9 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"


def bracketed(remark: str | None) -> str:
    """A remark to follow a word, or nothing if there is none."""
    return f" ({remark})" if remark else ""


def listing(words: Iterable[str], last: str = "and") -> str:
    *most, final = list(words) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
