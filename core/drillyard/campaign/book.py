"""A whole campaign as one value: its state, its history, and the place in it that undo has reached."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec

from drillyard.campaign.campaign import Campaign
from drillyard.campaign.patch import NEW, OLD, Patch, patched
from drillyard.campaign.records import Entry, Event, Step
from drillyard.campaign.state import State
from drillyard.campaign.tape import MissingHistory, Shelf, Tape
from drillyard.rules.errors import Refusal
from drillyard.rules.model import Value


class Proposal(Value, frozen=True):
    """A player's command, waiting for the GM."""

    number: int
    by: str
    line: str
    own_number: int = 0  # As its player sees it, since `number` also counts other players' proposals.


class Mark(Value, frozen=True):
    """How much of each tape stands. Whatever lies beyond was undone, and can be redone."""

    steps: int = 0
    events: int = 0
    entries: int = 0


def misfit(error: Exception) -> Refusal:
    return Refusal(f"The history does not fit the saved state ({error}). Try verify.")


@dataclass(frozen=True)
class Book:
    campaign: Campaign
    steps: Tape[Step]
    events: Tape[Event]
    entries: Tape[Entry]
    # Undo reaches none of the rest: it must not bring back an exposed seed, or drop a player's proposal.
    identity: str
    seed: str
    mark: Mark
    proposals: tuple[Proposal, ...] = ()
    proposed: int = 0  # The last number given to a proposal.

    @classmethod
    def blank(cls, state: State, identity: str, seed: str, shelf: Shelf) -> "Book":
        tapes = Tape(Step, shelf), Tape(Event, shelf), Tape(Entry, shelf)
        return cls(Campaign(state), *tapes, identity, seed, Mark())

    @property
    def state(self) -> State:
        return self.campaign.state

    @property
    def undone(self) -> int:
        return len(self.steps) - self.mark.steps

    def at_step(self, steps: int) -> "Book":
        """The campaign as it stood after that many steps, earlier or later."""
        back = steps < self.mark.steps
        places = range(steps, self.mark.steps) if back else range(self.mark.steps, steps)
        try:
            state = patched(self.state, self._patches(places, back), OLD if back else NEW)
            last = self.steps[places[0] if back else places[-1]]
        except MissingHistory as damage:
            raise damage.at(f"{'Undo' if back else 'Redo'} cannot go that far") from None
        except (msgspec.ValidationError, TypeError, ValueError, LookupError) as error:
            raise misfit(error) from None
        side = OLD if back else NEW
        return replace(
            self, campaign=Campaign(state), mark=Mark(steps, last.events[side], last.entries[side])
        )

    def _patches(self, places: range, back: bool) -> Iterator[Patch]:
        for stretch in self.steps.stretches(places, backward=back):
            if stretch.damage:
                raise stretch.damage
            for step in reversed(stretch.records) if back else stretch.records:
                yield step.patch
