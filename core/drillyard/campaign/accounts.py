"""Reading the ledger."""

from collections.abc import Iterator
from decimal import Decimal

from drillyard.campaign.ledger import run_until
from drillyard.campaign.records import Entry
from drillyard.campaign.tape import Stretch
from drillyard.campaign.view import View
from drillyard.rules.wording import coins, count


def open_runs(view: View) -> list[Entry]:
    """Daily amounts that are still running, as far as today."""
    runs = (run_until(run, view.day) for _, run in sorted(view.book.state.runs.items()))
    return list(filter(None, map(view.entry, runs)))


def entries(view: View, character: str | None = None, first: int = 0) -> Iterator[Entry]:
    """Each line that this actor may see, from a place on, in the order in which they were completed."""
    for stretch in view.book.entries.stretches(range(first, view.book.mark.entries)):
        yield from (entry for _, entry in matches(view, stretch, character))
    yield from (entry for entry in open_runs(view) if character in (None, entry.character))


def matches(view: View, stretch: Stretch[Entry], character: str | None) -> list[tuple[int, Entry]]:
    """One stretch's lines, with their places. A part of the ledger that is lost is one line, of day -1."""
    if stretch.damage:
        lost = view.lost_lines(len(stretch.places), stretch.damage)
        return [(stretch.places.start, Entry(-1, "", "money", Decimal(0), lost))]
    lines = zip(stretch.places, map(view.entry, stretch.records), strict=True)
    return [(place, entry) for place, entry in lines if entry and character in (None, entry.character)]


def total(entry: Entry) -> Decimal:
    return entry.amount * entry.days


def span(entry: Entry) -> str:
    if entry.day < 0:
        return "?"
    return f"{entry.day}-{entry.day + entry.days - 1}" if entry.days > 1 else str(entry.day)


def purpose(entry: Entry) -> str:
    return f"{entry.what}, {entry.days} days at {coins(abs(entry.amount))}" if entry.days > 1 else entry.what


def signed(entry: Entry) -> str:
    amount = total(entry)
    text = coins(amount) if entry.currency == "money" else count(amount, "point")
    return f"+{text}" if amount > 0 else text
