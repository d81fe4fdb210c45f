"""A training: one or more characters spending time on one subject, by one method."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Generic

from typing_extensions import TypeVar

from drillyard.base.frozen import Frozen
from drillyard.rules.characters import Level

FUND = "=fund"  # The party fund, where a character's id can stand. No name has an = in it.


class Progress(Frozen, frozen=True):
    """A method's own record of how far a training has come. It is lost when the training ends."""


ProgressOfMethod = TypeVar("ProgressOfMethod", bound=Progress, default=Progress, covariant=True)


class Training(Frozen, Generic[ProgressOfMethod], frozen=True):
    """One entry of the queue."""

    id: str
    student: str  # Their numbers count, and they pay, earn and roll.
    subject: str  # Its key on the student's sheet.
    method: str
    progress: ProgressOfMethod
    order: int = 0  # In the queue.
    helpers: tuple[str, ...] = ()  # Others who add their free hours.
    teacher: str | None = None  # Someone on the roster.
    hired: str | None = None  # Or the word for a hired or unnamed teacher.
    travels: bool = False
    until: Level | None = None
    days: int | None = None
    hours: Decimal | None = None
    fee: Decimal | None = None
    from_fund: bool = False  # The party fund pays its price, its fees and what its rule charges.
    options: Mapping[str, str] = {}  # The method's own keys, as they would be typed.
    paused: bool = False
    days_done: int = 0
    days_helped: Mapping[str, int] = {}  # By helper, the days on which they gave it any hours.

    @property
    def payer(self) -> str:
        return FUND if self.from_fund else self.student

    @property
    def people(self) -> tuple[str, ...]:
        """Everyone on the roster whose time it takes."""
        if self.teacher:
            return self.student, *self.helpers, self.teacher
        return self.student, *self.helpers


def training_id(student: str, subject_key: str) -> str:
    """A student has at most one open training in a subject."""
    return f"{student}/{subject_key}"
