"""Adding what a player has changed on a sheet to what was gained here, with nothing counted twice.

Each amount on a sheet is the player's own part, plus whatever it holds of the gains made here. An import adds
only the change in the own part, so any copy of a sheet can come at any time. The gains that `sync` wrote are
listed in the file itself. Those that a player typed in have to be inferred, where both sides have
moved the same way. A gain that was written and then undone here is a move downward, which the player may
have followed too.
"""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from drillyard.exchange.sheets.amounts import PAID, TOTAL, UNSPENT, Amounts, hours_in, put_into
from drillyard.rules.characters import ZERO

# The character points that it takes to go from one amount put into a subject to another.
Price = Callable[[str, Decimal, Decimal], Decimal]


class Sides(NamedTuple):
    """All that is compared."""

    here: Amounts
    on_sheet: Amounts
    written: Amounts  # The gains that `sync` put on this copy of the sheet.
    own_before: Amounts  # The player's own part at the last import.
    copied_before: Amounts  # The gains that the player is known to have typed in, on any copy.


class Doubt(NamedTuple):
    """An amount that both sides have changed, where the two changes may be one and the same."""

    overlap: Decimal
    is_added: bool  # Otherwise it was counted once.


def overlap(one: Decimal, other: Decimal) -> Decimal:
    """How far two changes go the same way."""
    return min(one, other, key=abs) if one * other > 0 else ZERO


class Reconciliation:
    """The amounts after an import, and how much of the sheet's own were gained here."""

    def __init__(self, sides: Sides, price: Price) -> None:
        self.merged = Amounts(sides.here)
        self.doubts: dict[str, Doubt] = {}
        self._sides = sides
        self._price = price
        self._copied = Amounts()
        self._changed = sides.on_sheet - sides.written - sides.own_before  # By the player.
        self._lacking = sides.here - sides.own_before - sides.written  # The gains that sync has not written.
        self._keys = sorted(self._changed.subject_keys)
        self._has_totals = TOTAL in sides.on_sheet and TOTAL in sides.own_before
        self._reconcile()

    @property
    def held(self) -> Amounts:
        """How much of each amount on the sheet was gained here."""
        names = sorted({*self._sides.written, *self._copied} - {PAID})
        held = Amounts({name: self._sides.written[name] + self._copied[name] for name in names})
        return held.without_zeros()

    @property
    def copied_so_far(self) -> Amounts:
        """For the next import's `copied_before`."""
        held = self.held
        names = [name for name in (TOTAL, *map(put_into, self._keys)) if self._copied[name]]
        furthest = {name: max(held[name], self._sides.copied_before[name], key=abs) for name in names}
        return Amounts(self._sides.copied_before | furthest)

    @property
    def awards_taken_back(self) -> Decimal:
        """The points that sync added to the sheet's total, and that are no longer awarded here."""
        still_on_sheet = min(ZERO, self._copied[TOTAL]) - self._awards()
        return max(ZERO, min(still_on_sheet, self._sides.written[TOTAL]))

    def _reconcile(self) -> None:
        for name in (TOTAL, *map(put_into, self._keys)):
            typed_in_before = self._sides.copied_before[name] - self._sides.written[name]
            not_yet_written = overlap(typed_in_before, self._sides.copied_before[name])
            self._copied[name] = overlap(self._changed[name], not_yet_written)
        may_add = self._could_be_separate()
        for key in self._keys:
            self._reconcile_put_into(key, may_add=may_add)
            self._reconcile_hours(key)
        if self._has_totals:
            self._reconcile_points()
        else:
            self._start_points()

    def _reconcile_put_into(self, key: str, *, may_add: bool) -> None:
        name = put_into(key)
        sides = self._sides
        known = self._copied[name]
        if doubtful := overlap(self._changed[name] - known, self._lacking[name] - known):
            looks_typed_in = not sides.written and sides.here[name] == sides.on_sheet[name]
            is_added = may_add and doubtful > 0 and not looks_typed_in
            if not (self._is_undone(key) and sides.here[name] == sides.on_sheet[name]):
                self.doubts[name] = Doubt(doubtful, is_added)
            self._copied[name] += ZERO if is_added else doubtful
        self.merged[name] += self._changed[name] - self._copied[name]

    def _is_undone(self, key: str) -> bool:
        """Whether sync wrote more of a gain than there now is here."""
        return self._lacking.progress_in(key) < (ZERO, ZERO) < self._sides.written.progress_in(key)

    def _reconcile_hours(self, key: str) -> None:
        """On a sheet that sync has never written, a player can only be keeping track of the hours here."""
        name = hours_in(key)
        sides = self._sides
        has_gains_here = self._lacking[name] or self._lacking[put_into(key)]
        if not self._changed[name] or not has_gains_here or sides.written:
            if self._is_undone(key):
                undone = overlap(self._lacking[name], -sides.written[name])
                self._copied[name] = overlap(self._changed[name], undone)
            self.merged[name] = max(ZERO, sides.here[name] + self._changed[name] - self._copied[name])
            return
        self._copied[name] = self._changed[name]
        lead_of_sheet = sides.on_sheet[put_into(key)] - sides.here[put_into(key)]
        if lead_of_sheet > 0 and self._changed[name] < 0:  # The player has turned hours into points.
            self.merged[name] = sides.on_sheet[name]
        elif lead_of_sheet >= 0:
            self.merged[name] = max(sides.here[name], sides.on_sheet[name])
        if sides.here[name] != sides.on_sheet[name]:
            self.doubts[name] = Doubt(self._changed[name], is_added=False)

    # Character points.

    def _worth(self, amounts: Amounts, up_to: Amounts) -> Decimal:
        """The price of these amounts, as the last that were put into each subject."""
        names = {key: put_into(key) for key in amounts.subject_keys}
        prices = (self._price(key, up_to[name] - amounts[name], up_to[name]) for key, name in names.items())
        return sum(prices, ZERO)

    def _worth_each_way(self, amounts: Amounts, up_to: Amounts) -> tuple[Decimal, Decimal]:
        """That of the rises among them, and that of the falls, which is zero or less."""
        rises = Amounts({name: amount for name, amount in amounts.items() if amount > 0})
        return self._worth(rises, up_to), self._worth(amounts - rises, up_to)

    def _purchases(self) -> Decimal:
        """The points paid here for gains that sync has not written. The rest came by study, or free.

        It is below zero where purchases that were written have been undone.
        """
        rises, falls = self._worth_each_way(self._lacking, self._sides.here)
        return max(falls, min(self._lacking[PAID], rises))

    def _awards(self) -> Decimal:
        return self._lacking[UNSPENT] + self._purchases()

    def _could_be_separate(self) -> bool:
        """Whether the player paid for each rise out of unspent points, and none was also bought here."""
        if not self._has_totals or self._purchases() > 0:
            return False
        has_raised_total = self._changed[TOTAL] > max(ZERO, self._awards(), self._copied[TOTAL])
        return not has_raised_total and self._unspent_after(self._copied_of_total()) >= 0

    def _copied_of_total(self) -> Decimal:
        """A player who types in an award, or a gain that came by study, raises the total for it."""
        rises, falls = self._worth_each_way(self._copied, self._sides.on_sheet)
        paid = max(falls, min(self._purchases(), rises))
        studied = rises + falls - paid
        known = self._copied[TOTAL]
        return known + overlap(self._changed[TOTAL] - known, self._awards() + studied - known)

    def _unspent_after(self, copied_of_total: Decimal) -> Decimal:
        paid_for_copies = self._worth(self._copied, self._sides.on_sheet)
        return self._sides.here[UNSPENT] + self._changed[UNSPENT] - copied_of_total + paid_for_copies

    def _reconcile_points(self) -> None:
        copied = self._copied_of_total()
        if copied != self._copied[TOTAL]:
            self.doubts[TOTAL] = Doubt(copied - self._copied[TOTAL], is_added=False)
        self.merged[UNSPENT] = self._unspent_after(copied)
        self._copied[UNSPENT] = copied - self._worth(self._copied, self._sides.on_sheet)
        self._copied[TOTAL] = copied

    def _start_points(self) -> None:
        """With no earlier total to go by, the sheet's unspent points stand, unless there are some here."""
        sides = self._sides
        if TOTAL not in sides.on_sheet:
            return
        self._copied[TOTAL] = self._worth(self._copied, sides.on_sheet)
        if not sides.here[UNSPENT]:
            self.merged[UNSPENT] = sides.on_sheet[UNSPENT]
        elif sides.here[UNSPENT] != sides.on_sheet[UNSPENT]:
            self.doubts[UNSPENT] = Doubt(sides.on_sheet[UNSPENT], is_added=False)
