"""Putting a reply into words, the same for the shell and the screens."""

from collections.abc import Iterator

from drillyard.campaign import journal
from drillyard.campaign.digest import digest_title, summaries
from drillyard.campaign.records import Event
from drillyard.campaign.reply import Reply
from drillyard.campaign.reports import event_data, event_line
from drillyard.campaign.view import View


def _events(view: View, reply: Reply) -> Iterator[Event]:
    yield from journal.events(view, reply.events)
    yield from reply.asides


def in_words(view: View, reply: Reply) -> Iterator[str]:
    yield from (event_line(view, event) for event in _events(view, reply))
    if reply.since and view.day - reply.since.day > 1:
        yield f"{digest_title(view, reply.since)}:"
        yield from (f"  {name}: {text}" for name, text in summaries(view, reply.since))
    elif reply.since and not reply.events and not reply.lines:
        yield f"Day {view.day}  Nothing to report."
    yield from reply.lines


def as_data(view: View, reply: Reply) -> Iterator[object]:
    if reply.data is not None:
        yield from reply.data
    else:
        events = [event_data(view, event) for event in _events(view, reply)]
        yield {"day": view.day, "events": events, "messages": list(reply.lines)}
