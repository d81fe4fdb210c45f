"""Awards, and payments between characters."""

from collections.abc import Callable
from decimal import Decimal

from drillyard.campaign import ledger
from drillyard.campaign.commands.common import PARTY, WHY, for_each
from drillyard.campaign.draft import Draft
from drillyard.campaign.language import Hotkey, command
from drillyard.rules.errors import Misunderstood, Refusal
from drillyard.rules.model import ZERO, Character
from drillyard.rules.params import Given, Param, name_param
from drillyard.rules.values import MOST_MONEY, NAME, Amount
from drillyard.rules.wording import bracketed, coins, count

POINTS = Param("points", Amount(-10_000, 10_000), "Character points. A negative amount takes away.")
MONEY = Param("money", Amount(-MOST_MONEY, MOST_MONEY), "Money. A negative amount takes away.")
PAYER = name_param("FROM", NAME, "Who pays.", "character")
PAYEE = name_param("TO", NAME, "Who is paid.", "character")
AMOUNT = name_param("AMOUNT", Amount("0.0001", MOST_MONEY), "How much.")


@command(
    "award",
    "Give character points or money, or take them away, at most what there is.",
    names=(PARTY,),
    keys=(POINTS, MONEY, WHY),
    hotkeys=(Hotkey("w", "", "Award"),),
)
def award(draft: Draft, given: Given) -> None:
    if POINTS not in given and MONEY not in given:
        raise Misunderstood("award needs points= or money=.")
    points, money, why = given.get(POINTS), given.get(MONEY), given.get(WHY)

    def give(character: Character) -> None:
        said = []
        if points is not None:
            amount = max(points, -max(ZERO, character.points))
            ledger.move(draft, character.id, "points", amount, why or "Award")
            said.append(_award_in_words(points, amount, lambda some: count(some, "point")))
        if money is not None and character.money is None:
            said.append("Has no purse, so the money is ignored.")
        elif money is not None and character.money is not None:
            amount = max(money, -max(ZERO, character.money))
            ledger.move(draft, character.id, "money", amount, why or "Award")
            said.append(_award_in_words(money, amount, coins))
        draft.log("change", " ".join(said) + bracketed(why), character.id)

    for_each(draft, given, give)


def _award_in_words(asked: Decimal, moved: Decimal, show: Callable[[Decimal], str]) -> str:
    if asked >= 0:
        return f"Gains {show(moved)}."
    if moved == asked:
        return f"Loses {show(abs(moved))}."
    return f"Loses {show(abs(moved))} of the {show(abs(asked))} asked, lacking {show(moved - asked)}."


@command(
    "pay",
    "Move money from one character to another.",
    names=(PAYER, PAYEE, AMOUNT),
    hotkeys=(Hotkey("$", "", "Pay"),),
    access="proposal",
)
def pay(draft: Draft, given: Given) -> None:
    payer, payee, amount = draft.character(given[PAYER]), draft.character(given[PAYEE]), given[AMOUNT]
    if payer is payee:
        raise Refusal(f"{payer.name} is both FROM and TO.")
    ledger.require_money(payer, amount, f"to {payee.name}")
    ledger.move(draft, payer.id, "money", -amount, f"Paid to {payee.name}", other=payee.id)
    ledger.move(draft, payee.id, "money", amount, f"Paid by {payer.name}", other=payer.id)
    pays = f"Pays {coins(amount)} to"
    draft.log("change", f"{pays} {payee.name}.", payer.id, reveals=payee.id, veiled=f"{pays} someone.")
