"""Checks that a save's values make sense together, beyond having the right types."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from drillyard.campaign.book import Book
from drillyard.campaign.day import pass_day
from drillyard.campaign.draft import Draft
from drillyard.campaign.reports import status
from drillyard.campaign.roles import LOCAL_GM
from drillyard.campaign.rolling import answer
from drillyard.campaign.state import State
from drillyard.campaign.thrower import Thrower
from drillyard.campaign.view import View
from drillyard.rules.errors import Refusal
from drillyard.rules.model import training_id
from drillyard.rules.params import Given
from drillyard.rules.registry import SYSTEMS
from drillyard.rules.wording import fold
from drillyard.rules.world import HOUSE_RULES

LARGEST_EXPONENT = 24
LARGEST_WHOLE = 10**9


class Unsound(ValueError):
    """A save's values do not fit together."""


def check_book(book: Book) -> None:
    """Raise Unsound for a book whose parts do not fit. It is quick enough for every undo."""
    campaign = book.campaign
    for name in ("steps", "events", "entries"):
        used = getattr(book.mark, name)
        held = len(getattr(book, name))
        _require(0 <= used <= held, f"it counts {used} {name}, but holds {held}")
    _require(book.state.system in SYSTEMS and book.state.day >= 0, "its system or its day is impossible")
    for name in book.state.house_rules:
        campaign.world.rule(HOUSE_RULES[name])
    campaign.date(book.state.day)
    _require(len(campaign.schedule) == len(book.state.trainings), "its queue cannot be planned")


def check_values(book: Book) -> None:
    """The slow checks, for a head that no checksum vouches for."""
    with blaming_an_edit():
        checked: dict[int, object] = {}
        _check_numbers((book.events.tail, book.entries.tail), "it", checked)
        for state in (book.state, *_undoable_states(book)):
            _check_numbers(state, "it", checked)
            for roll in state.waiting:
                trained = bool(roll.trainings) and all(key in state.trainings for key in roll.trainings)
                _require(trained, "a roll waits for no training")
        for character in book.state.characters.values():
            for key, skill in character.skills.items():
                _require(key == fold(skill.name), f"{character.name}'s {skill.name} is filed as {key}")
        for key, training in book.state.trainings.items():
            _require(key == training_id(training.student, training.skill), f"{key} is misnamed")
            if training.until is not None:
                book.campaign.lesson(training).system.rank(book.campaign.world, training.until)
        _rehearse(book)
        check_book(book)


def _undoable_states(book: Book) -> Iterator[State]:
    """Those that the head's own steps lead to. A step that does not fit is refused when it is undone."""
    last = len(book.steps)
    first = last - len(book.steps.tail)
    with suppress(Refusal):
        for steps in (*range(book.mark.steps - 1, first - 1, -1), *range(first + 1, last + 1)):
            book = book.at_step(steps)
            yield book.state


def _rehearse(book: Book) -> None:
    """Show the campaign and play a day of it, keeping nothing."""
    reply = status.run(View(book, LOCAL_GM), Given({}))
    list(reply.lines)
    list(reply.data)
    draft = Draft(book, LOCAL_GM, Thrower(book.seed, None))
    with suppress(Refusal):
        for roll in book.state.waiting:
            answer(draft, roll, None, may_wait=False)
        pass_day(draft, may_wait=False)


def _check_numbers(value: Any, field: str, checked: dict[int, object]) -> None:
    if isinstance(value, Decimal):
        sound = value.is_finite() and (not value or abs(value.adjusted()) < LARGEST_EXPONENT)
        _require(sound, f"{field} is {value}")
    elif isinstance(value, int):
        _require(abs(value) <= LARGEST_WHOLE, f"{field} is too large")
    elif isinstance(value, tuple):
        for each in value:
            _check_numbers(each, field, checked)
    elif isinstance(value, Struct | dict) and id(value) not in checked:
        checked[id(value)] = value
        for name, each in (value if isinstance(value, dict) else asdict(value)).items():
            _check_numbers(each, name if field == "it" else f"{field}.{name}", checked)


@contextmanager
def blaming_an_edit() -> Iterator[None]:
    """Take any error for an impossible value. Only for values that someone may have edited by hand."""
    try:
        yield
    except KeyError as error:
        raise Unsound(f"it refers to {error}, which does not exist") from None
    except Exception as error:  # The rules trust their values, so impossible ones can raise anything.
        raise Unsound(str(error).rstrip(".") or "its values are impossible") from None


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)
