"""Dice notation, the odds of each total, and the campaign's keyed throws."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from math import log2
from typing import NamedTuple

from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.values import Whole

MOST_DICE = 100
MOST_SIDES = 1_000
FAIR_BITS_PER_HASH = 192  # Of 256. The spare bits keep the last die as fair as the first.
NOTATION = re.compile(r"([0-9]{0,9})d([0-9]{1,9}|f|%|)((?:[+-][0-9]{1,6}){0,10})")
PLAIN = str.maketrans("−–", "--", " ")
FUDGE_FACES = {"-": -1, "0": 0, "+": 1}


class Throw(NamedTuple):
    total: int
    faces: tuple[int, ...] = ()  # Unknown when only a total was called out.


class Dice(NamedTuple):
    number: int
    faces: range
    plus: int = 0

    @property
    def fudge(self) -> bool:
        return self.faces[0] < 0

    def __str__(self) -> str:
        notation = f"{self.number}dF" if self.fudge else f"{self.number}d{len(self.faces)}"
        return f"{notation}{self.plus:+}" if self.plus else notation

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
        from secrets import choice

        return self.showing([choice(self.faces) for _ in range(self.number)])

    def called(self, text: str) -> Throw:
        """Read what was rolled at the table: a total, or every face."""
        text = text.replace("−", "-").strip()
        signs = re.sub("[ ,]", "", text)
        if self.fudge and len(signs) == self.number and set(signs) <= set(FUDGE_FACES):
            return self.showing([FUDGE_FACES[sign] for sign in signs])
        words = re.split(r"[ ,]+" if self.fudge else r"(?<=[0-9])[ ,+]+", text)
        if len(words) == 1:
            low, high = (self.number * face + self.plus for face in (self.faces[0], self.faces[-1]))
            total = 100 if text == "00" and high == 100 else Whole(-(10**9), 10**9).parse(text)
            if not low <= total <= high:
                raise Refusal(f"{self} cannot show {total}: its totals run from {low} to {high}.")
            return Throw(total)
        if len(words) != self.number:
            raise Refusal(f"{self} needs one total or {self.number} faces, not {len(words)}.")
        return self.showing([Whole(self.faces[0], self.faces[-1]).parse(word) for word in words])

    def describe(self, throw: Throw) -> str:
        total = f"{throw.total:+}" if self.fudge else str(throw.total)
        if not throw.faces or (len(throw.faces) == 1 and not self.plus):
            return total
        if self.fudge:
            faces = f"[{''.join('-0+'[face + 1] for face in throw.faces)}]"
        else:
            faces = "+".join(map(str, throw.faces))
        return f"{faces} {self.plus:+} = {total}" if self.plus else f"{faces} = {total}"


@lru_cache(maxsize=64)
def read_dice(text: str) -> Dice:
    """Read `3d6+1`, `4dF`, `d%`, or GURPS's `1d-2`."""
    parts = NOTATION.fullmatch(text.casefold().translate(PLAIN))
    if not parts or re.search("[0-9] +[0-9]", text):  # 3d6 1 is not 3d61.
        raise Misunderstood(f'"{text}" is not dice. Try 3d6+1, 1d-2, 4dF or d100.')
    number = int(parts[1] or 1)
    sides = 3 if parts[2] == "f" else 100 if parts[2] == "%" else int(parts[2] or 6)
    if not (1 <= number <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise Refusal(f"A roll takes 1 to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides, not {text}.")
    faces = range(-1, 2) if parts[2] == "f" else range(1, sides + 1)
    return Dice(number, faces, sum(map(int, re.findall("[+-][0-9]+", parts[3]))))


@lru_cache(maxsize=16)
def odds(dice: Dice) -> dict[int, float]:
    """The chance of each total."""
    ways = Counter({dice.plus: 1})
    for _ in range(dice.number):
        previous, ways = ways, Counter()
        for total, times in previous.items():
            for face in dice.faces:
                ways[total + face] += times
    return {total: times / ways.total() for total, times in sorted(ways.items())}
