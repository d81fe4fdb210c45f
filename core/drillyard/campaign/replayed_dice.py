"""The dice of a replayed step: the seed's, but for typed totals, which stay with their rolls."""

from collections.abc import Iterable
from dataclasses import dataclass

from drillyard.campaign.dice_source import DiceSource, Occasion, waiting_key
from drillyard.campaign.model.records import Answer, UndoStep
from drillyard.rules.dice import Dice, Throw
from drillyard.rules.rolls import DueRoll


@dataclass(eq=False)
class KeptAnswer:
    """An answer of the old history, which can go to one roll of the new."""

    answer: Answer
    is_used: bool = False


class MovedAnswers:
    """Answers whose roll no longer falls on its day. Each goes to the roll of its number in the series."""

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self._by_occasion = {(each.series, each.number): KeptAnswer(each) for each in answers}

    def __bool__(self) -> bool:
        return bool(self._by_occasion)

    def at(self, series: str, number: int) -> KeptAnswer | None:
        return self._by_occasion.get((series, number))


class ReplayedDice(DiceSource):
    """It takes no notice of `rolls=`, whose totals are now tied to their rolls."""

    is_replay = True

    def __init__(self, seed: str, step: UndoStep, own: list[KeptAnswer], moved: MovedAnswers) -> None:
        """`own` are the step's answers, which both halves of a run share."""
        super().__init__(seed)
        self._step = step
        self._moved = moved
        self._own: dict[tuple[str, int], list[KeptAnswer]] = {}
        for kept in own:
            self._own.setdefault((kept.answer.series, kept.answer.day), []).append(kept)

    def may_wait_for(self, roll: DueRoll) -> bool:
        """Only a roll that waited before does. Nobody is there to throw a new one."""
        return waiting_key(roll) in self._step.waited

    def throw(self, roll: DueRoll, roller_name: str, occasion: Occasion, typed: str | None) -> Throw | None:
        candidates: list[KeptAnswer | None] = [*self._own.get((occasion.series, roll.day), ())]
        if occasion.is_due and typed is None:
            candidates.append(self._moved.at(occasion.series, occasion.number))
        for kept in candidates:
            if kept and not kept.is_used and kept.answer.dice == roll.dice:
                kept.is_used = True
                typed = kept.answer.total
                break
        return super().throw(roll, roller_name, occasion, typed)

    def _unseeded_throw(self, dice: Dice) -> Throw:
        earlier = self._step.free_throws[len(self.free_throws) :]
        return dice.showing(earlier[0]) if earlier else dice.free()
