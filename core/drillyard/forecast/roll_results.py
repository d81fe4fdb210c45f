"""The different things that one roll can do, each with its chance."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from msgspec.json import encode

from drillyard.campaign.day.rolling import NO_THROW, in_a_row
from drillyard.campaign.schedule.step import resolve
from drillyard.forecast.snapshots import changeable_part, progress_of
from drillyard.rules.dice import odds, read_dice
from drillyard.rules.effects import Outcome
from drillyard.rules.rolls import DueRoll
from drillyard.rules.rule_inputs import Lesson
from drillyard.rules.ruleset import Ruleset

MOST_TOTALS = 5_000  # Of one roll and all that it leads to.
MOST_ROLLS_KEPT = 500


class TooManyTotals(Exception):
    """A rule makes more rolls in a row than a forecast follows."""


class RollResult(NamedTuple):
    """What a roll does to the trainings that it decides, by their numbers."""

    outcomes: dict[int, Outcome[Lesson]]
    chance: float


class KnownResults:
    """The results of the rolls of one sum. Snapshots that differ only in other trainings share them."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._results: dict[bytes, list[RollResult]] = {}

    def of(self, roll: DueRoll, lessons: Mapping[int, Lesson]) -> list[RollResult]:
        key = encode((roll, {number: _what_varies(lesson) for number, lesson in lessons.items()}))
        if key not in self._results:
            if len(self._results) == MOST_ROLLS_KEPT:
                self._results.clear()
            self._results[key] = results_of(self._ruleset, roll, lessons)
        return self._results[key]


def _what_varies(lesson: Lesson) -> tuple[object, ...]:
    """All that a roll can read, and that is not the same throughout a sum."""
    people = lesson.student, lesson.teacher, lesson.helpers, lesson.class_size
    morning = lesson.morning and _what_varies(lesson.morning)
    return people, lesson.subject, progress_of(lesson.training), lesson.hours, morning


def results_of(ruleset: Ruleset, first_roll: DueRoll, lessons: Mapping[int, Lesson]) -> list[RollResult]:
    """The results of a roll and of any that it leads to. Those that come to the same are merged."""
    any_lesson = next(iter(lessons.values()))
    unrolled = {number: Outcome(lesson, lesson) for number, lesson in lessons.items()}
    merged: dict[Hashable, RollResult] = {}
    method = ruleset.method_of(any_lesson)
    due: dict[Hashable, tuple[DueRoll, RollResult]] = {None: (first_roll, RollResult(unrolled, 1.0))}
    totals_tried = 0
    while due:
        roll, so_far = due.pop(next(iter(due)))
        for total, chance_of_total in _distinct_totals(ruleset, any_lesson, roll):
            totals_tried += 1
            if totals_tried > MOST_TOTALS:
                raise TooManyTotals
            outcomes = {}
            for number, earlier in so_far.outcomes.items():
                outcome = resolve(ruleset, earlier.after, roll, total)
                outcomes[number] = outcome if earlier is unrolled[number] else in_a_row(earlier, outcome)
            chance = so_far.chance * chance_of_total
            # As in play, the last of a class says whether a further roll follows.
            if outcome.roll and not outcome.ended:
                future = method.effect_of_earlier_rolls(outcome.after, outcome.roll) or totals_tried
                chance += due[future][1].chance if future in due else 0.0
                due[future] = outcome.roll, RollResult(outcomes, chance)
                continue
            key = tuple([_what_it_leaves(ruleset, each) for each in outcomes.values()])
            if alike := merged.get(key):
                chance += alike.chance
            merged[key] = RollResult(outcomes, chance)
    return list(merged.values())


def _distinct_totals(ruleset: Ruleset, lesson: Lesson, roll: DueRoll) -> Iterable[tuple[int, float]]:
    """One total for each effect that the method tells apart, with the chance of all that have it."""
    if not ruleset.system_of(lesson.student).throws_dice(roll):
        return [(NO_THROW.total, 1.0)]
    method = ruleset.method_of(lesson)
    first_totals: dict[Hashable, int] = {}
    chances: dict[int, float] = {}
    for total, chance in odds(read_dice(roll.dice)).items():
        first_total = first_totals.setdefault(method.effect_of_total(roll, total), total)
        chances[first_total] = chances.get(first_total, 0.0) + chance
    return chances.items()


def _what_it_leaves(ruleset: Ruleset, outcome: Outcome[Lesson]) -> Hashable:
    lesson = outcome.after
    has_changed_student = lesson.student is not outcome.before.student
    student = changeable_part(ruleset, lesson.student) if has_changed_student else None
    money = outcome.money_moved, outcome.charged
    return lesson.subject, lesson.progress, student, money, outcome.ended, outcome.other_subject
