"""All that days and dice can change in a subproblem, at one moment."""

from collections.abc import Collection, Hashable
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.frozen import replace
from drillyard.rules.characters import Character, Subject
from drillyard.rules.ruleset import Ruleset
from drillyard.rules.trainings import Training


class Snapshot(NamedTuple):
    """As a rule it has no date, so that it can be met on any day. A status ends so many days from it."""

    trainings: tuple[Training | None, ...]  # None once it has ended.
    # One for each training, newer than that on the sheet. It is None once no rule will read it.
    subjects: tuple[Subject | None, ...]
    people: tuple[Character, ...]  # One whose purse is not followed has none.
    rulings_used: frozenset[tuple[str, str]] = frozenset()  # By teacher and subject.
    # Skills that work has changed, by person, where no training of the subproblem holds them.
    other_subjects: frozenset[tuple[int, Subject]] = frozenset()
    fund: Decimal | None = None  # None if the party fund is not followed.
    day: int | None = None  # Only while it follows the purse of someone who has paydays.
    # Each open bystander's number, with the days until it may next end.
    checks_in: tuple[tuple[int, int], ...] = ()

    def key(self, ruleset: Ruleset) -> Hashable:
        """Equal for snapshots with the same future."""
        progress = tuple(map(_progress_of, self.trainings))
        people = tuple([changeable_part(ruleset, person) for person in self.people])
        rarer_parts = self.rulings_used, self.other_subjects, self.fund, self.day, self.checks_in
        return progress, self.subjects, people, rarer_parts

    def without(self, ended: Collection[int]) -> "Snapshot":
        """With these trainings over."""
        trainings = [None if number in ended else each for number, each in enumerate(self.trainings)]
        return self._replace(trainings=tuple(trainings))

    def days_until_timed_ends(self) -> list[int]:
        """The days left of each timed status or wound."""
        return [days for person in self.people for days in (person.status_ends, person.wounds_end) if days]


def _progress_of(training: Training | None) -> Hashable:
    if training is None:
        return None
    days_done = training.days_done if training.days else 0  # They only count toward a limit.
    return days_done, training.progress


def changeable_part(ruleset: Ruleset, person: Character) -> Hashable:
    """What days and dice can change about a person, besides subjects."""
    return (
        ruleset.system_of(person).changeable_state(person.system_state),
        frozenset(person.attributes.items()),
        person.money,
        person.wage_days,
        person.upkeep_days,
        person.status,
        person.status_ends,
        person.wounded,
        person.wounds_end,
    )


def counted_from(day: int, person: Character) -> Character:
    """A person once that day is over, with their timed status and wounds counted from it."""
    if not (person.status_ends or person.wounds_end):
        return person
    person = person.after_day(day)
    return replace(
        person,
        status_ends=None if person.status_ends is None else person.status_ends - day,
        wounds_end=None if person.wounds_end is None else person.wounds_end - day,
    )


def without_purse(person: Character) -> Character:
    """A person whose money is not followed."""
    return replace(person, money=None, wage_days=0, upkeep_days=0)
