"""What a campaign keeps for a rule file's skills and trainings. Pairs are sorted, by folded name."""

from decimal import Decimal

from drillyard.rules.characters import ZERO, Definition, Subject
from drillyard.rules.trainings import Progress

Numbers = tuple[tuple[str, Decimal], ...]


class FileSkill(Subject, frozen=True):
    """A number that is not here still follows its starting value."""

    numbers: Numbers = ()


class FileDefinition(Definition, frozen=True):
    """What `define` said: the starting values that differ from the file's [skill], as formulas."""

    starts: tuple[tuple[str, str], ...] = ()


class PeriodProgress(Progress, frozen=True):
    """How far the present period is, and the training's own numbers."""

    hours: Decimal = ZERO
    full_day: Decimal | None = None  # None until the training starts. 0 if it takes no hours.
    values: Numbers = ()
    # The rolls of a run of steps that was undone because a formula failed. None if there was no such run.
    undone_rolls: tuple[tuple[str, int], ...] | None = None


def with_number(numbers: Numbers, name: str, value: Decimal | None) -> Numbers:
    """With None, the number follows its starting value again."""
    others = [pair for pair in numbers if pair[0] != name]
    return tuple(sorted(others if value is None else [*others, (name, value)]))


def is_shown(name: str) -> bool:
    """A number whose name starts with _ is only for the rule's own working."""
    return not name.startswith("_")
