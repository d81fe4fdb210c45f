"""The kinds of value that a user can type, each with its range."""

import re
import unicodedata
from abc import ABC, abstractmethod
from decimal import Decimal
from fractions import Fraction
from typing import Generic, TypeVar

from drillyard.rules.errors import Misunderstood, Refusal, suggestion
from drillyard.rules.wording import UNPRINTABLE, fold, listing, number

T = TypeVar("T")

MOST_DAYS = 36_500
HIGHEST_LEVEL = 100
MOST_MONEY = 10**12
DECIMAL_PLACES = 4

VULGAR = str.maketrans({"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "−": "-", "–": "-", "$": None})
DECIMAL = re.compile(r"([0-9]{1,20}[.,]?|[0-9]{0,20}[.,][0-9]{1,20})")
FRACTION = re.compile(r"(?:([0-9]{1,20}) +)?([0-9]{1,20})/(0{0,20}[1-9][0-9]{0,19})")
GROUPED = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3}){1,6}(\.[0-9]{1,20})?")


def read_number(text: str) -> Fraction:
    plain = text.translate(VULGAR).strip()
    sign = -1 if plain.startswith("-") else 1
    digits = (plain[1:] if plain.startswith(("-", "+")) else plain).strip()
    if GROUPED.fullmatch(digits):
        if DECIMAL.fullmatch(digits):
            raise Misunderstood(
                f"the comma in {text} could mean two things. "
                f"Write {plain.replace(',', '')} or {plain.replace(',', '.')}."
            )
        return sign * Fraction(digits.replace(",", ""))
    if DECIMAL.fullmatch(digits):
        return sign * Fraction(digits.replace(",", "."))
    if parts := FRACTION.fullmatch(digits):
        return sign * (int(parts[1] or 0) + Fraction(int(parts[2]), int(parts[3])))
    raise Misunderstood(f'"{text}" is not a number.')


class Kind(ABC, Generic[T]):
    """Reads one kind of value from text, and writes it back."""

    hint: str
    choices: tuple[str, ...] = ()
    closed = False  # Nothing but the choices will do.

    @abstractmethod
    def parse(self, text: str) -> T: ...

    def show(self, value: T) -> str:
        return str(value)


class Whole(Kind[int]):
    def __init__(self, least: int, most: int) -> None:
        self.least, self.most, self.hint = least, most, f"{least:,} to {most:,}"

    def parse(self, text: str) -> int:
        value = read_number(text)
        if value.denominator != 1 or not self.least <= value <= self.most:
            raise Refusal(f"{text} is not a whole number from {self.hint}.")
        return int(value)


class Amount(Kind[Decimal]):
    def __init__(self, least: int | str, most: int) -> None:
        self.least, self.most = Decimal(least), most
        self.hint = f"{self.least:,} to {most:,}"

    def parse(self, text: str) -> Decimal:
        value = read_number(text)
        if not self.least <= value <= self.most:
            raise Refusal(f"{text} is not an amount from {self.hint}.")
        if 10**DECIMAL_PLACES % value.denominator:
            raise Refusal(f"{text} is not an exact decimal of at most {DECIMAL_PLACES} places.")
        return Decimal(value.numerator) / value.denominator

    def show(self, value: Decimal) -> str:
        return number(value)


class Choice(Kind[str]):
    closed = True

    def __init__(self, *choices: str) -> None:
        self.choices, self.hint = choices, listing(choices, "or")

    def parse(self, text: str) -> str:
        typed = re.sub("[ _]", "-", fold(text))
        for choice in self.choices:
            if typed == choice.casefold():
                return choice
        raise Misunderstood(f'"{text}" is not {self.hint}.{suggestion(text, self.choices)}')


class YesNo(Kind[bool]):
    hint, choices, closed = "yes or no", ("no", "yes"), True

    def parse(self, text: str) -> bool:
        if fold(text) in ("yes", "y", "true", "on", "1"):
            return True
        if fold(text) in ("no", "n", "false", "off", "0"):
            return False
        raise Misunderstood(f'"{text}" is not yes or no.')

    def show(self, value: bool) -> str:
        return self.choices[value]


class Words(Kind[str]):
    def __init__(self, longest: int, *, choices: tuple[str, ...] = ()) -> None:
        self.longest, self.choices, self.hint = longest, choices, f"text, up to {longest:,} characters"

    def parse(self, text: str) -> str:
        words = " ".join(unicodedata.normalize("NFC", text).split())
        if len(words) > self.longest:
            raise Refusal(f"{len(words):,} characters is too long; the limit is {self.longest:,}.")
        if control := UNPRINTABLE.search(words):
            raise Refusal(f"the control character U+{ord(control[0]):04X} cannot be part of a text.")
        return words


class Verbatim(Kind[str]):
    """Text that is read later, or by someone else, such as a path."""

    def __init__(self, hint: str, *choices: str) -> None:
        self.hint, self.choices = hint, choices

    def parse(self, text: str) -> str:
        if "\0" in text:
            raise Refusal("a null character cannot be part of it.")
        return text.strip()


class OrNone(Kind[T | None]):
    """Another kind of value, or a word for having none."""

    def __init__(self, kind: Kind[T], word: str = "none") -> None:
        self.kind, self.word, self.closed = kind, word, kind.closed
        self.hint, self.choices = f"{kind.hint}, or {word}", (word, *kind.choices)

    def parse(self, text: str) -> T | None:
        return None if fold(text) in (self.word, "none", "") else self.kind.parse(text)

    def show(self, value: T | None) -> str:
        return self.word if value is None else self.kind.show(value)


YES_NO = YesNo()
NAME = Words(120)
TEXT = Words(2_000)
LEVEL = Whole(-HIGHEST_LEVEL, HIGHEST_LEVEL)
DAYS = Whole(1, MOST_DAYS)
HOURS = Amount(0, 24)
PRICE = Amount(0, MOST_MONEY)
