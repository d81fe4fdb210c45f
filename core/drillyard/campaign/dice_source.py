"""Where one command's totals come from: the seed, or the dice on the table."""

import re

from drillyard.base.errors import Refusal
from drillyard.base.text import count, fold, listing
from drillyard.rules.dice import Dice, Throw, read_dice
from drillyard.rules.roll_wording import need
from drillyard.rules.rolls import DueRoll

MOST_NAMED_ROLLS = 8


class WouldRoll(Exception):
    """A preview has come as far as the dice, which it must not give away."""

    def __init__(self, roll: DueRoll | None = None) -> None:
        self.roll = roll


def series_of(roll: DueRoll, *, secret: bool) -> str:
    """The key of a series of dice. Each roller and subject has its own, so nobody's depend on another's."""
    series = f"{roll.purpose}/{roll.roller}/{fold(roll.subject)}"
    return f"secret {series}" if secret else series


class DiceSource:
    """The totals of `rolls=` if that is given, and otherwise the seed's."""

    def __init__(self, seed: str | None, rolls: str | None = None) -> None:
        """With no seed it is a preview's. `rolls` is the text of `rolls=`."""
        self._seed = seed
        self._totals = None if rolls is None else re.findall(r"[^,;\s]+", rolls)
        self._served: list[str] = []  # The rolls that asked for one of those totals.

    @property
    def has_typed_totals(self) -> bool:
        return self._totals is not None

    @property
    def has_run_out(self) -> bool:
        return self._totals is not None and len(self._served) > len(self._totals)

    def throw(self, roll: DueRoll, roller_name: str, occasion: str, typed: str | None) -> Throw | None:
        """None if `rolls=` has run out, for which `check_all_used` then refuses the command.

        `typed` answers this one roll. If it is empty, the seed does, whatever `rolls=` says.
        """
        dice = read_dice(roll.dice)
        answer = dice.typed(typed) if typed else None  # A preview, too, refuses an impossible total.
        if self._seed is None:
            raise WouldRoll(roll)
        if typed is not None or self._totals is None:
            return answer or dice.keyed(self._seed, occasion)
        self._served.append(f"{roller_name}, {roll.subject} ({roll.dice}, {need(roll)})")
        if self.has_run_out:
            return None
        try:
            return dice.typed(self._totals[len(self._served) - 1])
        except Refusal as refusal:
            raise refusal.at(f"rolls, for {self._served[-1]}") from None

    def free_throw(self, dice: Dice, typed: str | None) -> Throw:
        """A throw that belongs to no series, and for which all of `rolls=` is one answer."""
        if self._seed is None:
            raise WouldRoll
        self._totals = None
        return dice.free() if typed is None else dice.typed(typed)

    def check_all_used(self) -> None:
        """Refuse the command if `rolls=` gave too few totals or too many."""
        if self._totals is None or len(self._totals) == len(self._served):
            return
        raise Refusal(f"rolls= gives {count(len(self._totals), 'total')}, but {self._rolls_due()}.")

    def _rolls_due(self) -> str:
        due = len(self._served)
        if not due:
            return "none is due"
        named = listing(self._served[-MOST_NAMED_ROLLS:])
        if due > MOST_NAMED_ROLLS:
            named += ", among others"
        at_least = "at least " if self.has_run_out else ""
        return f"{at_least}{due} {'is' if due == 1 else 'are'} due: {named}"
