"""The log and the ledger as rows of a spreadsheet."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from drillyard.campaign import accounts, journal
from drillyard.campaign.history.records import Entry, Event
from drillyard.views.campaign_view import CampaignView

LOG_COLUMNS = (
    "day", "date", "kind", "character", "skill", "text", "dice", "total", "target", "outcome",
    "level_before", "level_after", "by", "secret",
)  # fmt: skip
LEDGER_COLUMNS = ("day", "date", "days", "character", "currency", "amount", "what")


def events_since(view: CampaignView, day: int) -> Iterator[Event]:
    return journal.events(view, range(journal.first_place_of(view, day) if day else 0, view.book.mark.events))


def entries_since(view: CampaignView, day: int) -> Iterator[Entry]:
    """A daily amount that began earlier counts from that day."""
    for entry in accounts.entries(view):
        if entry.day >= day or entry.day < 0:
            yield entry
        elif entry.day + entry.days > day:
            yield replace(entry, day=day, days=entry.day + entry.days - day)


def _day_and_date(view: CampaignView, day: int) -> tuple[int | None, str]:
    """A line that stands for a lost part of the history has neither."""
    return (None, "") if day < 0 else (day, view.campaign.date(day))


def log_rows(view: CampaignView, since: int) -> Iterator[Sequence[object]]:
    yield LOG_COLUMNS
    for event in events_since(view, since):
        who = event.character and view.campaign.name_of(event.character)
        yield (
            *_day_and_date(view, event.day),
            *(event.kind, who, event.skill, event.text, event.dice, event.total, event.target, event.outcome),
            *(event.levels or (None, None)),
            *(event.by, event.secret or None),
        )


def ledger_rows(view: CampaignView, since: int) -> Iterator[Sequence[object]]:
    yield LEDGER_COLUMNS
    for entry in entries_since(view, since):
        who = view.campaign.name_of(entry.character)
        yield (
            *_day_and_date(view, entry.day),
            entry.days,
            who,
            entry.currency,
            accounts.total(entry),
            entry.what,
        )
