"""The only code that moves money and character points."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.text import count
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.paydays import Settlement
from drillyard.campaign.model.records import Entry, Purpose
from drillyard.rules.characters import ZERO, Character
from drillyard.rules.trainings import FUND


class DailyAmount(NamedTuple):
    """Money that moves today, and may move again tomorrow."""

    character: str
    purpose: Purpose
    detail: str
    amount: Decimal
    other: str | None = None  # The student, if the fund pays.


def move_money(
    draft: Draft,
    character_id: str,
    amount: Decimal,
    purpose: Purpose,
    detail: str = "",
    other: str | None = None,
) -> None:
    if amount:
        draft.entries.append(
            Entry(draft.state.day, character_id, "money", amount, purpose, detail, other=other)
        )
        _change_purse(draft, character_id, amount)


def move_points(draft: Draft, character_id: str, amount: Decimal, purpose: Purpose, detail: str = "") -> None:
    if not amount:
        return
    draft.entries.append(Entry(draft.state.day, character_id, "points", amount, purpose, detail))
    character = draft.state.characters[character_id]
    points = character.points + amount
    if amount > 0:
        draft.put_character(replace(character, points=points, points_in=character.points_in + amount))
    else:
        draft.put_character(replace(character, points=points, points_out=character.points_out - amount))


def require_money(lookup: CampaignLookup, character: Character, amount: Decimal, what_for: str) -> None:
    if character.money is not None and amount and character.money < amount:
        show = lookup.ruleset.system_of(character).show_money
        raise Refusal(
            f"{character.name} has {show(character.money)}, and cannot pay {show(amount)} {what_for}."
        )


def require_fund(draft: Draft, amount: Decimal, what_for: str) -> None:
    if draft.state.fund < amount:
        show = draft.show_money_of(FUND)
        raise Refusal(
            f"The party fund has {show(draft.state.fund)}, and cannot pay {show(amount)} {what_for}. "
            "Fill it with: pay NAME fund AMOUNT"
        )


def settle(draft: Draft, character: Character, settlements: Iterable[Settlement]) -> None:
    """Keep a character as a payday leaves them, and move what was due."""
    draft.put_character(character)
    for each in settlements:
        span = f"the {each.per}" if each.is_whole else f"{count(each.days, 'day')} of the {each.per}"
        move_money(draft, character.id, each.amount, each.purpose, span)


def set_purse(draft: Draft, character_id: str, money: Decimal | None, purpose: Purpose) -> None:
    """Start, correct or stop tracking a purse."""
    before = draft.state.characters[character_id].money
    move_money(draft, character_id, (money or ZERO) - (before or ZERO), purpose)
    draft.put_character(replace(draft.state.characters[character_id], money=money))


def move_daily(draft: Draft, amounts: Iterable[DailyAmount]) -> None:
    """Move today's amounts. One that repeats yesterday's lengthens its entry instead of adding a line."""
    today = draft.state.day
    yesterdays = draft.state.recurring
    totals: dict[tuple[str, Purpose, str, str | None], Decimal] = {}
    for character, purpose, detail, amount, other in amounts:
        if amount:
            heading = character, purpose, detail, other
            totals[heading] = totals.get(heading, ZERO) + amount
    recurring = {}
    for (character, purpose, detail, other), amount in totals.items():
        _change_purse(draft, character, amount)
        key = f"{character}{other or ''}/{purpose}/{detail}"
        entry = yesterdays.get(key)
        if entry is None or entry.amount != amount:
            entry = Entry(today, character, "money", amount, purpose, detail, other=other)
        recurring[key] = entry
    for key in sorted(yesterdays):
        if recurring.get(key) is not yesterdays[key]:
            draft.entries.append(yesterdays[key].lasting_until(today - 1))
    draft.state = replace(draft.state, recurring=recurring)


def _change_purse(draft: Draft, character_id: str, amount: Decimal) -> None:
    if character_id == FUND:
        draft.state = replace(draft.state, fund=draft.state.fund + amount)
        return
    character = draft.state.characters[character_id]
    money = None if character.money is None else character.money + amount
    if amount > 0:
        draft.put_character(replace(character, money=money, money_in=character.money_in + amount))
    else:
        draft.put_character(replace(character, money=money, money_out=character.money_out - amount))
