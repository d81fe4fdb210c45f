"""Dice notation, the odds of each total, and the three ways of throwing: by seed, freely, or on the table."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from math import log2
from typing import NamedTuple

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.value_types import Whole

MOST_DICE = 100
MOST_SIDES = 1_000
FAIR_BITS_PER_HASH = 192  # Of 256. The spare bits keep the last die as fair as the first.
NOTATION = re.compile(r"(?P<number>[0-9]{0,9})d(?P<sides>[0-9]{1,9}|f|%|)(?P<plus>(?:[+-][0-9]{1,6}){0,10})")
PLAIN_SIGNS = str.maketrans("−–", "--", " ")
NAMED_SIDES = {"f": 3, "%": 100, "": 6}
FUDGE_FACES = {"-": -1, "0": 0, "+": 1}
FUDGE_SIGNS = {face: sign for sign, face in FUDGE_FACES.items()}
ANY_TOTAL = Whole(-(10**9), 10**9)


class Throw(NamedTuple):
    """What the dice showed."""

    total: int
    faces: tuple[int, ...] = ()  # Unknown when only a total was called out.


class Dice(NamedTuple):
    """Some dice of one kind, and a number to add to them."""

    number: int
    faces: range
    plus: int = 0

    @property
    def are_fudge_dice(self) -> bool:
        return self.faces[0] < 0

    def __str__(self) -> str:
        sides = "F" if self.are_fudge_dice else len(self.faces)
        plus = f"{self.plus:+}" if self.plus else ""
        return f"{self.number}d{sides}{plus}"

    def showing(self, faces: Sequence[int]) -> Throw:
        return Throw(sum(faces) + self.plus, tuple(faces))

    def keyed(self, seed: str, occasion: str) -> Throw:
        """The throw that a seed gives on one occasion: the same every time that it is asked."""
        sides = len(self.faces)
        dice_per_hash = int(FAIR_BITS_PER_HASH / log2(sides))
        faces = []
        pool = 0
        for die in range(self.number):
            if die % dice_per_hash == 0:
                key = f"{seed}\n{occasion}\n{die}" if die else f"{seed}\n{occasion}"
                pool = int.from_bytes(blake2b(key.encode(), digest_size=32).digest())
            pool, index = divmod(pool, sides)
            faces.append(self.faces[index])
        return self.showing(faces)

    def free(self) -> Throw:
        """A throw that no seed fixes."""
        from secrets import choice  # Only a free roll needs it, so it stays out of start-up.

        return self.showing([choice(self.faces) for _ in range(self.number)])

    def typed(self, text: str) -> Throw:
        """Read what was rolled at the table: a total, or every face."""
        text = text.replace("−", "-").strip()
        signs = re.sub("[ ,]", "", text)
        if self.are_fudge_dice and len(signs) == self.number and set(signs) <= set(FUDGE_FACES):
            return self.showing([FUDGE_FACES[sign] for sign in signs])
        separator = r"[ ,]+" if self.are_fudge_dice else r"(?<=[0-9])[ ,+]+"
        words = re.split(separator, text)
        if len(words) == 1:
            return self._typed_total(text)
        if len(words) != self.number:
            raise Refusal(f"{self} needs one total or {self.number} faces, not {len(words)}.")
        face = Whole(self.faces[0], self.faces[-1])
        return self.showing([face.parse(word) for word in words])

    def _typed_total(self, text: str) -> Throw:
        lowest = self.number * self.faces[0] + self.plus
        highest = self.number * self.faces[-1] + self.plus
        total = 100 if text == "00" and highest == 100 else ANY_TOTAL.parse(text)
        if not lowest <= total <= highest:
            raise Refusal(f"{self} cannot show {total}: its totals run from {lowest} to {highest}.")
        return Throw(total)

    def describe(self, throw: Throw) -> str:
        """A throw as the log shows it, such as 2+6+4 = 12."""
        total = f"{throw.total:+}" if self.are_fudge_dice else str(throw.total)
        is_one_bare_die = len(throw.faces) == 1 and not self.plus
        if not throw.faces or is_one_bare_die:
            return total
        if self.are_fudge_dice:
            faces = f"[{''.join(FUDGE_SIGNS[face] for face in throw.faces)}]"
        else:
            faces = "+".join(map(str, throw.faces))
        plus = f" {self.plus:+}" if self.plus else ""
        return f"{faces}{plus} = {total}"


@lru_cache(maxsize=64)
def read_dice(text: str) -> Dice:
    """Read `3d6+1`, `4dF`, `d%` or `1d-2`."""
    parts = NOTATION.fullmatch(text.casefold().translate(PLAIN_SIGNS))
    if not parts or re.search("[0-9] +[0-9]", text):  # 3d6 1 is not 3d61.
        raise Misunderstood(f'"{text}" is not dice. Try 3d6+1, 1d-2, 4dF or d100.')
    number = int(parts["number"] or 1)
    sides = NAMED_SIDES.get(parts["sides"]) or int(parts["sides"])
    if not (1 <= number <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise Refusal(f"A roll takes 1 to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides, not {text}.")
    faces = range(-1, 2) if parts["sides"] == "f" else range(1, sides + 1)
    plus = sum(int(term) for term in re.findall("[+-][0-9]+", parts["plus"]))
    return Dice(number, faces, plus)


@lru_cache(maxsize=16)
def odds(dice: Dice) -> dict[int, float]:
    """The chance of each total, lowest first."""
    ways = Counter({dice.plus: 1})
    for _ in range(dice.number):
        with_one_more: Counter[int] = Counter()
        for total, times in ways.items():
            for face in dice.faces:
                with_one_more[total + face] += times
        ways = with_one_more
    all_ways = ways.total()
    return {total: times / all_ways for total, times in sorted(ways.items())}
