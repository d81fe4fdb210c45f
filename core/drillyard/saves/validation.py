"""Checks that a save's values make sense together, beyond having the right types."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from drillyard.base.errors import Refusal
from drillyard.campaign.day.dice_source import DiceSource
from drillyard.campaign.day.passing import DayByDay, pass_day
from drillyard.campaign.day.rolling import answer
from drillyard.campaign.draft import Draft
from drillyard.campaign.model.roles import LOCAL_GM
from drillyard.campaign.model.state import State
from drillyard.campaign.saved_campaign import SavedCampaign
from drillyard.rules.trainings import training_id
from drillyard.views.campaign_view import CampaignView
from drillyard.views.json_data import status_data

LARGEST_EXPONENT = 24
LARGEST_WHOLE = 10**9


class Unsound(ValueError):
    """A save's values do not fit together."""


def check_parts_fit(saved: SavedCampaign) -> None:
    """Raise Unsound for a book whose parts do not fit. It is quick enough for every undo."""
    campaign = saved.lookup
    for name in ("steps", "events", "entries"):
        used = getattr(saved.in_force, name)
        held = len(getattr(saved, name))
        _require(0 <= used <= held, f"it counts {used} {name}, but holds {held}")
    _require(
        saved.state.system in saved.ruleset.systems and saved.state.day >= 0,
        "its system or its day is impossible",
    )
    rules = {rule.name: rule for rule in saved.ruleset.house_rules}
    for name in saved.state.house_rules:
        saved.ruleset.settings.rule(rules[name])
    campaign.date(saved.state.day)
    _require(len(campaign.schedule) == len(saved.state.trainings), "its queue cannot be planned")


def check_values(saved: SavedCampaign) -> None:
    """The slow checks, for a head that no checksum vouches for."""
    with blaming_an_edit():
        checked: dict[int, object] = {}
        _check_numbers((saved.events.tail, saved.entries.tail), "it", checked)
        for state in (saved.state, *_undoable_states(saved)):
            _check_numbers(state, "it", checked)
            for roll in state.waiting.values():
                trained = bool(roll.trainings) and all(key in state.trainings for key in roll.trainings)
                _require(trained, "a roll waits for no training")
        for character in saved.state.characters.values():
            for key, skill in character.subjects.items():
                _require(key == skill.key, f"{character.name}'s {skill.name} is filed as {key}")
        for key, training in saved.state.trainings.items():
            _require(key == training_id(training.student, training.subject), f"{key} is misnamed")
            if training.until is not None:
                saved.ruleset.system_of(saved.state.characters[training.student]).rank(
                    saved.ruleset.settings, training.until
                )
        _rehearse(saved)
        check_parts_fit(saved)


def _undoable_states(saved: SavedCampaign) -> Iterator[State]:
    """Those that the head's own steps lead to. A step that does not fit is refused when it is undone."""
    last = len(saved.steps)
    first = last - len(saved.steps.tail)
    with suppress(Refusal):
        for steps in (*range(saved.in_force.steps - 1, first - 1, -1), *range(first + 1, last + 1)):
            saved = saved.at_step(steps)
            yield saved.state


def _rehearse(saved: SavedCampaign) -> None:
    """Show the campaign and play a day of it, keeping nothing."""
    view = CampaignView(saved, LOCAL_GM)
    status_data(view, view.roster.rows(), view.queue.ids())
    draft = Draft(saved, LOCAL_GM, DiceSource(saved.seed, None))
    with suppress(Refusal):
        for roll in saved.lookup.waiting_rolls():
            answer(draft, roll, None, may_wait=False)
        pass_day(draft, DayByDay(draft), may_wait=False)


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
