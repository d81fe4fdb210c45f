"""Awards, and payments between characters."""

from collections.abc import Callable
from decimal import Decimal

from drillyard.base.errors import Misunderstood, Refusal
from drillyard.base.messages import Message
from drillyard.base.parameters import Arguments, Parameter, positional
from drillyard.base.value_types import MOST_MONEY, NAME, Amount
from drillyard.campaign import ledger, messages
from drillyard.campaign.draft import Draft
from drillyard.commands.declaration import Hotkey, changing_command
from drillyard.commands.parameters import PARTY, WHY
from drillyard.commands.party import for_each_member
from drillyard.rules.characters import ZERO, Character

POINTS = Parameter("points", Amount(-10_000, 10_000), "Character points. A negative amount takes away.")
MONEY = Parameter("money", Amount(-MOST_MONEY, MOST_MONEY), "Money. A negative amount takes away.")
PAYER = positional("FROM", NAME, "Who pays.", "character")
PAYEE = positional("TO", NAME, "Who is paid.", "character")
AMOUNT = positional("AMOUNT", Amount("0.0001", MOST_MONEY), "How much.")


@changing_command(
    "award",
    "Give character points or money, or take them away, at most what there is.",
    names=(PARTY,),
    keys=(POINTS, MONEY, WHY),
    hotkeys=(Hotkey("w", "", "Award"),),
)
def award(draft: Draft, arguments: Arguments) -> None:
    points = arguments.get(POINTS)
    money = arguments.get(MONEY)
    why = arguments.get_or(WHY, "")
    if points is None and money is None:
        raise Misunderstood("award needs points= or money=.")

    def give(character: Character) -> None:
        said = []
        if points is not None:
            moved = _at_most_what_there_is(points, character.points)
            ledger.move_points(draft, character.id, moved, "award", why)
            said.append(_award_said(points, moved, lambda amount: messages.POINTS(points=amount)))
        if money is not None and character.money is not None:
            moved = _at_most_what_there_is(money, character.money)
            ledger.move_money(draft, character.id, moved, "award", why)
            said.append(_award_said(money, moved, lambda amount: messages.MONEY(money=amount)))
        elif money is not None:
            said.append(messages.NO_PURSE())
        if why:
            said.append(messages.REASON(why=why))
        draft.log("change", *said, character=character.id)

    for_each_member(draft, arguments, give)


def _at_most_what_there_is(asked: Decimal, held: Decimal) -> Decimal:
    return max(asked, -max(ZERO, held))


def _award_said(asked: Decimal, moved: Decimal, so_much: Callable[[Decimal], Message]) -> Message:
    amount = so_much(abs(moved))
    if asked >= 0:
        return messages.GAINS(amount=amount)
    if moved == asked:
        return messages.LOSES(amount=amount)
    return messages.LOSES_WHAT_THERE_IS(amount=amount, asked=so_much(-asked), lacking=so_much(moved - asked))


@changing_command(
    "pay",
    "Move money from one character to another.",
    names=(PAYER, PAYEE, AMOUNT),
    hotkeys=(Hotkey("$", "", "Pay"),),
    access="proposal",
)
def pay(draft: Draft, arguments: Arguments) -> None:
    payer = draft.character(arguments[PAYER])
    payee = draft.character(arguments[PAYEE])
    amount = arguments[AMOUNT]
    if payer is payee:
        raise Refusal(f"{payer.name} is both FROM and TO.")
    ledger.require_money(draft, payer, amount, f"to {payee.name}")
    ledger.move_money(draft, payer.id, -amount, "payment", payee.name, other=payee.id)
    ledger.move_money(draft, payee.id, amount, "payment", payer.name, other=payer.id)
    draft.log("change", messages.PAYS(amount=amount, payee=payee.name, reveals=payee.id), character=payer.id)
