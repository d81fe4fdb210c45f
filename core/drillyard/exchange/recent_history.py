"""The rows of the log and of the ledger from a day on, or after the end of an earlier report."""

from collections.abc import Iterator

from drillyard.campaign.history.report_marks import Moment, Start
from drillyard.campaign.model.records import DAILY_PURPOSES
from drillyard.views.campaign_view import CampaignView
from drillyard.views.ledger import EntryRow
from drillyard.views.log import EventRow
from drillyard.views.pages import LOST_DAY


def events_since(view: CampaignView, start: Start) -> Iterator[EventRow]:
    if isinstance(start, Moment):
        first_index = start.events
    else:
        first_index = view.log.first_index_of(start) if start else 0
    return view.log.rows(range(first_index, view.log.length))


def entries_since(view: CampaignView, start: Start) -> Iterator[EntryRow]:
    if isinstance(start, Moment):
        return _entries_after(view, start)
    return filter(None, (_from_day(entry, start) for entry in view.ledger.all_rows()))


def _entries_after(view: CampaignView, moment: Moment) -> Iterator[EntryRow]:
    """A daily amount enters the ledger only when it ends, so its earlier days are cut off."""
    for entry in view.ledger.all_rows(first_index=moment.entries):
        if entry.purpose not in DAILY_PURPOSES:
            yield entry
        elif later_days := _from_day(entry, moment.day + 1):
            yield later_days


def _from_day(entry: EntryRow, first_day: int) -> EntryRow | None:
    """The part of an entry that falls on or after a day."""
    if entry.day >= first_day or entry.day == LOST_DAY:
        return entry
    days_left = entry.day + entry.days - first_day
    return entry._replace(day=first_day, days=days_left) if days_left > 0 else None
