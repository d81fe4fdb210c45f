"""The only code that moves money and character points."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from drillyard.base.errors import Refusal
from drillyard.base.frozen import replace
from drillyard.base.text import count
from drillyard.campaign.draft import Draft
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.paydays import Settlement
from drillyard.campaign.model.records import Entry, Purpose
from drillyard.rules.characters import ZERO, Character
from drillyard.rules.trainings import FUND


class DailyAmount(Struct, frozen=True):
    """Money that moves today, and may move again tomorrow."""

    character: str
    purpose: Purpose
    detail: str
    amount: Decimal
    other: str | None = None  # The student, if the fund pays.

    def first_entry(self, day: int) -> Entry:
        return Entry(day, self.character, "money", self.amount, self.purpose, self.detail, other=self.other)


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
        _change_purse(draft, character_id, money_in=max(ZERO, amount), money_out=max(ZERO, -amount))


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
    """Move today's amounts, changing each purse once."""
    totals: dict[str, DailyAmount] = {}  # By the keys of `recurring`.
    money_in: defaultdict[str, Decimal] = defaultdict(Decimal)
    money_out: defaultdict[str, Decimal] = defaultdict(Decimal)
    for each in amounts:
        if not each.amount:
            continue
        if each.amount > ZERO:
            money_in[each.character] += each.amount
        else:
            money_out[each.character] -= each.amount
        key = f"{each.character}{each.other or ''}/{each.purpose}/{each.detail}"
        totals[key] = replace(each, amount=totals[key].amount + each.amount) if key in totals else each
    for owner in money_in | money_out:
        _change_purse(draft, owner, money_in=money_in[owner], money_out=money_out[owner])
    _record_daily(draft, totals)


def _record_daily(draft: Draft, totals: dict[str, DailyAmount]) -> None:
    """An amount that repeats yesterday's lengthens its entry. The ledger gets the entry once it ends."""
    today = draft.state.day
    yesterdays = draft.state.recurring
    recurring = {}
    for key, total in totals.items():
        entry = yesterdays.get(key)
        if entry is None or entry.amount != total.amount:
            entry = total.first_entry(today)
        recurring[key] = entry
    ended = [key for key, entry in yesterdays.items() if recurring.get(key) is not entry]
    draft.entries += [yesterdays[key].lasting_until(today - 1) for key in sorted(ended)]
    if ended or len(recurring) > len(yesterdays):
        draft.state = replace(draft.state, recurring=recurring)


def _change_purse(draft: Draft, owner: str, *, money_in: Decimal, money_out: Decimal) -> None:
    gain = money_in - money_out
    if owner == FUND:
        draft.state = replace(draft.state, fund=draft.state.fund + gain)
        return
    before = draft.state.characters[owner]
    after = replace(
        before,
        money=None if before.money is None else before.money + gain,
        money_in=before.money_in + money_in,
        money_out=before.money_out + money_out,
    )
    draft.put_character(after)
