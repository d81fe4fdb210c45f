"""The only code that moves money and character points."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from drillyard.campaign.draft import Draft
from drillyard.campaign.records import Entry
from drillyard.rules.errors import Refusal
from drillyard.rules.model import ZERO, Character
from drillyard.rules.wording import coins

Flow = tuple[str, str, Decimal]  # Whose, what for, and how much today.


def move(
    draft: Draft,
    character_id: str,
    currency: Literal["money", "points"],
    amount: Decimal,
    what: str,
    other: str | None = None,
) -> None:
    if amount:
        draft.entries.append(Entry(draft.state.day, character_id, currency, amount, what, other=other))
        (_book_money if currency == "money" else _book_points)(draft, character_id, amount)


def require_money(character: Character, amount: Decimal, what: str) -> None:
    if character.money is not None and amount and character.money < amount:
        raise Refusal(
            f"{character.name} has {coins(character.money)}, and cannot pay {coins(amount)} {what}."
        )


def set_purse(draft: Draft, character_id: str, money: Decimal | None, what: str) -> None:
    """Start, correct or stop tracking a purse."""
    before = draft.state.characters[character_id].money
    move(draft, character_id, "money", (money or ZERO) - (before or ZERO), what)
    draft.change_character(character_id, money=money)


def move_daily(draft: Draft, flows: Iterable[Flow]) -> None:
    """Book today's amounts. One that repeats yesterday's lengthens its run instead of adding a line."""
    state, today = draft.state, dict[tuple[str, str], Decimal]()
    for character_id, what, amount in flows:
        if amount:
            today[character_id, what] = today.get((character_id, what), ZERO) + amount
    runs = {}
    for (character_id, what), amount in today.items():
        _book_money(draft, character_id, amount)
        key = f"{character_id}/{what}"
        run = state.runs.get(key)
        runs[key] = (
            run if run and run.amount == amount else Entry(state.day, character_id, "money", amount, what)
        )
    ended = sorted(key for key, run in state.runs.items() if runs.get(key) is not run)
    draft.entries += [run_until(state.runs[key], state.day - 1) for key in ended]
    state.runs = runs


def run_until(run: Entry, last_day: int) -> Entry:
    return replace(run, days=last_day - run.day + 1, daily=True)


def _book_money(draft: Draft, character_id: str, amount: Decimal) -> None:
    character = draft.state.characters[character_id]
    money = None if character.money is None else character.money + amount
    if amount > 0:
        character = replace(character, money=money, money_in=character.money_in + amount)
    else:
        character = replace(character, money=money, money_out=character.money_out - amount)
    draft.state.characters[character_id] = character
    draft.changed()


def _book_points(draft: Draft, character_id: str, amount: Decimal) -> None:
    character = draft.state.characters[character_id]
    totals = (
        {"points_in": character.points_in + amount}
        if amount > 0
        else {"points_out": character.points_out - amount}
    )
    draft.change_character(character_id, points=character.points + amount, **totals)
