"""The reminders that one actor may see."""

from typing import NamedTuple

from drillyard.base.text import count
from drillyard.campaign.lookup import CampaignLookup
from drillyard.campaign.model.state import in_order_of_days


class ReminderRow(NamedTuple):
    """A reminder whose day is still to come."""

    day: int
    in_days: int
    date: str  # Empty without a calendar.
    text: str
    secret: bool

    @property
    def sentence(self) -> str:
        date = f" ({self.date})" if self.date else ""
        secret = " (secret)" if self.secret else ""
        return f"Day {self.day}{date}, in {count(self.in_days, 'day')}: {self.text}{secret}"


def reminder_rows(lookup: CampaignLookup) -> list[ReminderRow]:
    """The soonest first."""
    return [
        ReminderRow(each.day, each.day - lookup.state.day, lookup.date(each.day), each.text, each.secret)
        for each in in_order_of_days(lookup.state.reminders.values())
        if lookup.actor.sees_secrets or not each.secret
    ]
