"""The ledger as rows, with each entry's purpose put into words."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from drillyard.base.errors import Refusal
from drillyard.base.messages import ShowMoney
from drillyard.base.text import count, dollars
from drillyard.campaign.history.segmented_log import SegmentedLog
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.records import Currency, Entry, Purpose
from drillyard.views.pages import LOST_DAY, HistoryView

PURPOSE_WORDS: dict[Purpose, str] = {
    "wage": "Wage",
    "upkeep": "Upkeep",
    "payday wage": "Wage for {}",
    "payday upkeep": "Upkeep for {}",
    "training": "Training in {}",
    "work fee": "Fees for {}",
    "teaching": "Teaching {}",
    "start": "Starting {}",
    "purchase": "{}",
    "work": "{}",
    "daily work": "{}",
    "opening": "Opening balance",
    "correction": "Correction",
}


class EntryRow(NamedTuple):
    """One line of the ledger."""

    day: int
    days: int
    character_id: str
    character: str
    currency: Currency
    daily_amount: Decimal
    purpose: Purpose
    what: str
    show_money: ShowMoney = dollars

    @property
    def amount(self) -> Decimal:
        """For all its days."""
        return self.daily_amount * self.days

    @property
    def span(self) -> str:
        if self.day == LOST_DAY:
            return "?"
        return f"{self.day}-{self.day + self.days - 1}" if self.days > 1 else str(self.day)

    @property
    def signed_amount(self) -> str:
        text = self.show_money(self.amount) if self.currency == "money" else count(self.amount, "point")
        return f"+{text}" if self.amount > 0 else text

    @property
    def description(self) -> str:
        if self.days == 1:
            return self.what
        return f"{self.what}, {self.days} days at {self.show_money(abs(self.daily_amount))}"


def balances(rows: Sequence[EntryRow], money: Decimal, points: Decimal) -> list[Decimal]:
    """The balance after each of one character's entries, given what they have after the last."""
    held = {"money": money, "points": points}
    latest_first = []
    for row in reversed(rows):
        latest_first.append(held[row.currency])
        held[row.currency] -= row.amount
    return latest_first[::-1]


class LedgerView(HistoryView[Entry, EntryRow]):
    """The entries that one actor may see, in the order in which they were completed."""

    def __init__(self, lookup: CampaignLookup, entries: SegmentedLog[Entry], length: int) -> None:
        super().__init__(entries, length, lookup.actor)
        self._lookup = lookup

    def row(self, record: Entry) -> EntryRow | None:
        lookup = self._lookup
        if not lookup.sees(record.character):
            return None
        return EntryRow(
            day=record.day,
            days=record.days,
            character_id=record.character,
            character=lookup.name_of(record.character),
            currency=record.currency,
            daily_amount=record.amount,
            purpose=record.purpose,
            what=self._purpose_in_words(record),
            show_money=lookup.show_money_of(record.character),
        )

    def _purpose_in_words(self, entry: Entry) -> str:
        if entry.purpose == "payment":
            other = entry.detail if self._lookup.sees(entry.other) else "someone"
            return f"Paid to {other}" if entry.amount < 0 else f"Paid by {other}"
        if entry.purpose == "award":
            return entry.detail or "Award"
        if entry.other:  # The fund pays for their training.
            if not self._lookup.sees(entry.other):
                return "Someone's training"
            words = PURPOSE_WORDS[entry.purpose].format(entry.detail)
            return f"{words}, for {self._lookup.name_of(entry.other)}"
        return PURPOSE_WORDS[entry.purpose].format(entry.detail)

    def _lost_row(self, records: int, damage: Refusal) -> EntryRow:
        return EntryRow(
            LOST_DAY, 1, "", "", "money", Decimal(0), "correction", self._lost_lines(records, damage)
        )

    def still_running(self) -> list[EntryRow]:
        """The daily amounts that have not ended, as far as today."""
        state = self._lookup.state
        entries = (state.recurring[key].lasting_until(state.day) for key in sorted(state.recurring))
        return list(filter(None, map(self.row, entries)))

    def all_rows(self, character_id: str | None = None, first_index: int = 0) -> Iterator[EntryRow]:
        """Those that are complete and then those still running, of one character or of all."""

        def is_wanted(row: EntryRow) -> bool:
            return character_id in (None, row.character_id)

        yield from self.rows(range(first_index, self.length), is_wanted)
        yield from filter(is_wanted, self.still_running())
