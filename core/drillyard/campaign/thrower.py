"""Where one command's totals come from: the seed, or the dice on the table."""

import re

from drillyard.campaign.state import State
from drillyard.rules.dice import Throw, read_dice
from drillyard.rules.errors import Refusal
from drillyard.rules.rolls import DueRoll
from drillyard.rules.wording import count, fold, listing

MOST_NAMED_ROLLS = 8


class WouldRoll(Exception):
    """A preview has come as far as the dice, which it must not give away."""

    def __init__(self, roll: DueRoll | None = None) -> None:
        self.roll = roll


class Thrower:
    def __init__(self, seed: str | None, called: str | None = None) -> None:
        """With no seed it is a preview's. `called` is the text of `rolls=`."""
        self.seed = seed
        self.called = None if called is None else re.findall(r"[^,;\s]+", called)
        self.due: list[str] = []  # The rolls that `called` had to serve.

    def throw(
        self, state: State, roll: DueRoll, called: str | None = None, *, secret: bool = False
    ) -> Throw | None:
        """None if `rolls=` has run out; `check` then refuses the command."""
        if self.seed is None:
            if called:
                read_dice(roll.dice).called(called)  # An impossible total is refused as it is typed.
            raise WouldRoll(roll)
        # Counted per roller and skill, so that nobody's dice depend on anyone else's training.
        purpose = f"{roll.purpose}/{roll.roller}/{fold(roll.skill)}"
        if secret:
            purpose = f"secret {purpose}"  # So that the dice which players see never depend on these.
        state.roll_counts[purpose] = times = state.roll_counts.get(purpose, 0) + 1
        dice = read_dice(roll.dice)
        if called is None and self.called is not None:
            roller = state.characters.get(roll.roller)
            whose = f"{roller.name}, " if roller else ""
            self.due.append(f"{whose}{roll.skill} ({roll.dice}, {roll.need()})")
            if self.short:
                return None
            try:
                return dice.called(self.called[len(self.due) - 1])
            except Refusal as refusal:
                raise refusal.at(f"rolls, for {self.due[-1]}") from None
        return dice.called(called) if called else dice.keyed(self.seed, f"{purpose}/{times}")

    @property
    def short(self) -> bool:
        return self.called is not None and len(self.due) > len(self.called)

    def check(self) -> None:
        if self.called is None or len(self.called) == len(self.due):
            return
        named = listing(self.due[-MOST_NAMED_ROLLS:])
        if len(self.due) > MOST_NAMED_ROLLS:
            named += ", among others"
        verb = "is" if len(self.due) == 1 else "are"
        due = f"{len(self.due)} {verb} due: {named}" if self.due else "none is due"
        if self.short:
            due = f"at least {due}"
        raise Refusal(f"rolls= gives {count(len(self.called), 'total')}, but {due}.")
