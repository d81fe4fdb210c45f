"""An amount of money by the day, the week or the month, as it is typed."""

import re
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.errors import Misunderstood
from drillyard.base.text import fold, number
from drillyard.base.value_types import PRICE, ValueType
from drillyard.rules.characters import Per

PER_WORDS: dict[str, Per] = {
    "d": "day", "day": "day", "daily": "day",
    "w": "week", "wk": "week", "week": "week", "weekly": "week",
    "m": "month", "mo": "month", "month": "month", "monthly": "month",
}  # fmt: skip
WITH_WORD = re.compile(r"(?P<amount>[^a-z]+?) ?(?:/ ?|a |per )?(?P<word>[a-z]+)\.?")


class Rate(NamedTuple):
    """So much for each day, week or month."""

    amount: Decimal
    per: Per = "day"


class RateType(ValueType[Rate]):
    """A bare amount is by the day."""

    hint = "an amount a day, or such as 70/week or 600/month"

    def parse(self, text: str) -> Rate:
        parts = WITH_WORD.fullmatch(fold(text))
        if not parts:
            return Rate(PRICE.parse(text))
        if parts["word"] not in PER_WORDS:
            raise Misunderstood(f'"{text}" is not {self.hint}.')
        amount = PRICE.parse(parts["amount"])
        return Rate(amount, PER_WORDS[parts["word"]] if amount else "day")

    def show(self, value: Rate) -> str:
        return number(value.amount) if value.per == "day" else f"{number(value.amount)}/{value.per}"


RATE = RateType()
